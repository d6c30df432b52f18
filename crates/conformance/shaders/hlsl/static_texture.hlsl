// A static texture, set in one function and read in another.
#include "common.hlsli"

static Texture2D<float> current;

void bind(Texture2D<float> t) { current = t; }
float look(uint id) { return current.Load(texel(id)); }

MAIN {
    bind(small);
    float first = look(id);
    bind(large);
    result[id] = first + look(id);
}
