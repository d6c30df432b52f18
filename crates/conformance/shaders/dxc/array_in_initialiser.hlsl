#include "common.hlsli"
struct Terrain { Texture2D<float4> splats[4]; SamplerState s; };
#ifndef PLAIN
MAIN {
    Terrain t = { layers, point_sampler };
    float4 sum = 0;
    for (uint i = 0; i < (count & 3); i++) sum += t.splats[i].SampleLevel(t.s, uv, 0);
    result[id] = sum;
}
#else
MAIN {
    float4 sum = 0;
    for (uint i = 0; i < (count & 3); i++) sum += tap(layers[i]);
    result[id] = sum;
}
#endif
