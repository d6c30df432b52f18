#include "common.hlsli"
int2 rotate(int2 p) { return int2(-p.y, p.x); }
MAIN {
    float4 sum = 0;
    int2 p = int2(2, 1);
    const float2x2 twice = float2x2(2, 0, 0, 2);
    [unroll] for (int i = 0; i < 4; i++) {
        sum += red.SampleLevel(point_sampler, uv, 0, p);
        sum += green.SampleLevel(point_sampler, uv, 0, int2(mul(twice, float2(p))));
        sum += blue.SampleLevel(point_sampler, uv, 0, int2(float2(p) / 2.0 + float2(abs(p))));
        p = rotate(p);
    }
    result[id] = sum;
}
