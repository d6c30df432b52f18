#include "common.hlsli"
MAIN {
    float4 sum = red.GatherRed(point_sampler, uv, int2(choice & 1, 0));
    [unroll] for (int i = 0; i < 2; i++)
        sum += green.GatherGreen(point_sampler, uv, int2(i, 0), int2(0, i), int2(-i, 0), int2(0, -i));
    result[id] = sum;
}
