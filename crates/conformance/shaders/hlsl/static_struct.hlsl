// A static struct of resources.
#include "common.hlsli"

struct Globals { Texture2D<float> t; SamplerState s; };
static Globals globals;

float look(uint id) { return globals.t.SampleLevel(globals.s, centre(id), 0); }

MAIN {
    globals.t = large;
    globals.s = nearest;
    result[id] = look(id);
}
