// -T ps_6_6
#include "common.hlsli"
RasterizerOrderedTexture2D<float4> layers_out;
RasterizerOrderedStructuredBuffer<uint> depths;
float4 main(float4 p : SV_Position) : SV_Target {
    float4 c = tap(red);
    if (c.a < 0.1) return 0;
    for (uint i = 0; i < count; i++) { if (depths[i] > 3) layers_out[p.xy] += c; }
    depths[0] = 1;
    return c * tap(green);
}
