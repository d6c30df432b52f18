#include "common.hlsli"
MAIN {
    float4 sum = 0;
    int i = 0;
    [unroll] do { sum += red.SampleLevel(point_sampler, uv, 0, int2(i, 1)); } while (++i < 3);
    [unroll] while (true) {
        sum += green.SampleLevel(point_sampler, uv, 0, int2(1, i));
        if (i-- == 0) break;
    }
    [unroll] for (int2 p = -1; p.x < 2; p += int2(1, 2)) sum += blue.SampleLevel(point_sampler, uv, 0, p);
    [unroll] for (float f = -1.5; f < 2; f += 1) sum += blue.SampleLevel(point_sampler, uv, 0, int2(f * 2, 0));
    [unroll] for (int k = 0; k < 4 && sum.x < 9; k++) sum += red.SampleLevel(point_sampler, uv, 0, int2(k, k));
    [unroll] for (int m = 0; sum.y < 9 && m < 4; m++) sum += red.SampleLevel(point_sampler, uv, 0, int2(m, -m));
    result[id] = sum;
}
