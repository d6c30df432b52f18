// -T cs_6_0 -E main -fspv-target-env=vulkan1.2 -fvk-allow-rwstructuredbuffer-arrays
// An array of buffers with counters.
RWStructuredBuffer<uint> B[4]; void f(RWStructuredBuffer<uint> b){b[b.IncrementCounter()]=3;}
[numthreads(4,1,1)] void main(uint i:SV_GroupIndex){ f(B[NonUniformResourceIndex(i)]);}
