// A struct of a texture, a sampler and a number.
#include "common.hlsli"

struct Bundle { Texture2D<float> t; SamplerState s; float scale; };

float look(Bundle b, uint id) { return b.t.SampleLevel(b.s, centre(id), 0) * b.scale; }

MAIN {
    Bundle b;
    b.t = small;
    b.s = nearest;
    b.scale = source[id];
    result[id] = look(b, id);
}
