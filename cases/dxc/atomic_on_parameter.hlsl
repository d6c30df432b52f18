// -T cs_6_0 -fspv-target-env=vulkan1.2
RWTexture2D<uint> counts;
void bump(RWTexture2D<uint> t) { InterlockedAdd(t[uint2(0,0)], 1); }
[numthreads(1,1,1)] void main() { bump(counts); }
