#include "common.hlsli"
MAIN {
    float4 sum = 0;
    for (uint n = 0; n < (count & 3); n++) {
        [unroll] for (int i = 0; i < 2; i++) {
            if (first[n].x > 0) continue;
            sum += red.SampleLevel(point_sampler, uv * n, 0, int2(i, 0));
        }
    }
    result[id] = sum;
}
