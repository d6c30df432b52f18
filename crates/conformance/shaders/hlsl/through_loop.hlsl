// A struct with a texture, whose other member changes in a loop.
#include "common.hlsli"

struct Walk { Texture2D<float> t; float sum; };

void step(inout Walk w, uint i) { w.sum += w.t.Load(texel(i & 3)); }

MAIN {
    Walk w;
    w.t = small;
    w.sum = 0;
    for (uint i = 0; i < source[id]; i++) step(w, i);
    result[id] = w.sum;
}
