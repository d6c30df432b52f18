#include "common.hlsli"
MAIN {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 256; i++)
        sum += red.SampleLevel(point_sampler, uv, 0, int2(i % 16 - 8, i / 16 - 8));
    result[id] = sum;
}
