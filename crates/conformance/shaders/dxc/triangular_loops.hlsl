#include "common.hlsli"
MAIN {
    float4 sum = 0;
    [unroll] for (int y = 0; y < 4; y++)
        [unroll] for (int x = -y; x <= y; x++)
            sum += red.SampleLevel(point_sampler, uv, 0, int2(x, y));
    result[id] = sum;
}
