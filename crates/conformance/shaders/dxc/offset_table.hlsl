#include "common.hlsli"
static const int2 offsets[5] = { int2(0, 0), int2(-1, 0), int2(1, 0), int2(0, -1), int2(0, 1) };
float4 at(Texture2D<float4> t, int2 offset) { return t.SampleLevel(point_sampler, uv, 0, offset); }
MAIN {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 5; i++) sum += at(red, offsets[i] * 2);
    result[id] = sum;
}
