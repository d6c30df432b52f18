// -T ps_6_0 -E main
// Only workgroups have shared memory.
groupshared float g[4];
float4 main(uint i:I):SV_Target{ g[i]=1; GroupMemoryBarrierWithGroupSync(); return g[0];}
