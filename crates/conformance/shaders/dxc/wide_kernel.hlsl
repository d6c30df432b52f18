#include "common.hlsli"
MAIN {
    float4 sum = 0;
    [unroll] for (int y = -7; y <= 7; y++)
        [unroll] for (int x = -7; x <= 7; x++) {
            if (x * x + y * y > 49) continue;
            sum += red.SampleLevel(point_sampler, uv, 0, int2(x, y)) * (x + 2 * y);
        }
    result[id] = sum;
}
