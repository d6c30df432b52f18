// -T ps_6_6
#include "common.hlsli"
struct Input { nointerpolation float3 colour : COLOR; float3 weights : SV_Barycentrics; };
float3 corner(Input input, uint i) { return GetAttributeAtVertex(input.colour, 1) * input.weights[i]; }
float4 main(Input input) : SV_Target { return corner(input, choice).xyzz * tap(red); }
