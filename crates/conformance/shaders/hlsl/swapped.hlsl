// Two textures that change places through inout parameters.
#include "common.hlsli"

void swap(inout Texture2D<float> a, inout Texture2D<float> b) {
    Texture2D<float> t = a;
    a = b;
    b = t;
}

MAIN {
    Texture2D<float> a = small, b = large;
    swap(a, b);
    result[id] = a.Load(texel(id)) - b.Load(texel(id));
}
