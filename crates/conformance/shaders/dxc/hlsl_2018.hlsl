// -T cs_6_0 -HV 2018
#include "common.hlsli"
// `&&` does not branch here, and the table stays in memory for its last use.
static const int2 offsets[4] = { int2(0, 0), int2(1, 0), int2(0, 1), int2(1, 1) };
static const bool debugging = false;
MAIN {
    float4 sum = 0;
    Texture2D<float4> t = red;
    if (debugging && count > 2) t = green;
    [unroll] for (int k = 0; k < 4 && sum.x < 9; k++) sum += t.SampleLevel(point_sampler, uv, 0, offsets[k]);
    sum.xy += offsets[choice & 3];
    result[id] = sum;
}
