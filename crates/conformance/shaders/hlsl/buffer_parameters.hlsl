// Buffers as parameters, beside a texture in a local.
#include "common.hlsli"

void copy(RWStructuredBuffer<uint> to, RWStructuredBuffer<uint> from, uint id, uint offset) {
    Texture2D<float> t = small;
    to[id + offset] = from[id] * t.Load(texel(id));
}

MAIN {
    copy(result, source, id, 0);
    copy(result, other, id, 4);
}
