// What the compute shaders here share. Where DXC cannot finish a shader itself, PLAIN selects an
// equivalent that it can, to compare with.
Texture2D<float4> red, green, blue;
Texture2D<float4> layers[4];
SamplerState point_sampler, other_sampler;
StructuredBuffer<float4> first, second;
RWStructuredBuffer<float4> result;
cbuffer Frame { uint choice; uint count; float2 uv; };

#define MAIN [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID)

float4 tap(Texture2D<float4> t) { return t.SampleLevel(point_sampler, uv, 0); }
