// -T cs_6_0
#include "common.hlsli"
Texture2D<min16float4> soft;
min16float4 read(Texture2D<min16float4> t, min16int2 offset) { return t.SampleLevel(point_sampler, uv, 0, offset); }
MAIN {
    min16float4 sum = 0;
    [unroll] for (min16int i = -1; i < 2; i++) sum += read(soft, min16int2(i, -i));
    result[id] = sum;
}
