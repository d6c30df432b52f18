#include "common.hlsli"
ByteAddressBuffer buffers[4];
Texture2D<float4> get(uint i) {
    if (i == 0) return layers[3];
    if (i > 5) return layers[choice & 1];
    return layers[1];
}
#ifndef PLAIN
MAIN {
    ByteAddressBuffer b = buffers[0];
    if (count & 1) b = buffers[2];
    result[id] = tap(get(count & 7)) + b.Load(0);
}
#else
MAIN {
    uint i = count & 7;
    result[id] = tap(layers[i == 0 ? 3 : i > 5 ? choice & 1 : 1]) + buffers[(count & 1) * 2].Load(0);
}
#endif
