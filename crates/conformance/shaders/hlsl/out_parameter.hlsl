// A texture that comes back through an out parameter.
#include "common.hlsli"

void find(out Texture2D<float> t, out float scale, uint id) {
    t = large;
    scale = source[id];
}

MAIN {
    Texture2D<float> t;
    float scale;
    find(t, scale, id);
    result[id] = t.Load(texel(id)) * scale;
}
