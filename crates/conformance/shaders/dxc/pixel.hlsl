// -T ps_6_6
#include "common.hlsli"
Texture2D<float> shadow_map;
SamplerComparisonState compare;
Texture2DMS<float4> samples;
[[vk::input_attachment_index(0)]] SubpassInput<float4> previous;
[[vk::combinedImageSampler]] [[vk::binding(20)]] Texture2D<float4> both;
[[vk::combinedImageSampler]] [[vk::binding(20)]] SamplerState both_sampler;
struct Input { float4 position : SV_Position; float2 uv : TEXCOORD0; float3 normal : NORMAL; };
struct Shadow { Texture2D<float> map; SamplerComparisonState s; };
float pcf(Shadow shadow, float3 p) {
    float sum = 0;
    [unroll] for (int y = -2; y <= 2; y++) [unroll] for (int x = -2; x <= 2; x++)
        sum += shadow.map.SampleCmpLevelZero(shadow.s, p.xy, p.z, int2(x, y));
    return sum / 25;
}
float4 resolve(Texture2DMS<float4> t, int2 p) { return t.Load(p, 0) + t.Load(p, 1, int2(1, 0)); }
float4 under(SubpassInput<float4> s) { return s.SubpassLoad(); }
float4 cut(Texture2D<float4> t, SamplerState s, float2 at) { float4 c = t.Sample(s, at); clip(c.a - 0.1); return c; }
float4 main(Input input) : SV_Target {
    Shadow shadow = { shadow_map, compare };
    float4 c = 0;
    for (uint i = 0; i < count; i += cut(red, point_sampler, input.uv).r > 0 ? 1 : 2) c += cut(both, both_sampler, input.uv + i);
    return c * pcf(shadow, input.normal) + resolve(samples, input.position.xy) + under(previous);
}
