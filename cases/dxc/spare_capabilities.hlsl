// -T cs_6_0
RWStructuredBuffer<float> b;
[numthreads(8,1,1)] void main(uint i : SV_DispatchThreadID) { b[i] *= 2; }
