#include "common.hlsli"
MAIN {
    float4 sum = 0;
    [unroll(4)] for (uint i = 0; i < min(count, 4); i++) sum += red.SampleLevel(point_sampler, uv, 0, int2(i, 0));
    result[id] = sum;
}
