// -T vs_6_0
#include "common.hlsli"
precise float4 main() : SV_Position {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 4; i++) sum += red.SampleLevel(point_sampler, uv, 0, int2(i / 2.0, round(i * 0.5)));
    return sum;
}
