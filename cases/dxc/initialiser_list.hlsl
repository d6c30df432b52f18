// -T cs_6_0 -fspv-target-env=vulkan1.2
struct View { RWByteAddressBuffer data; uint base; };
RWByteAddressBuffer heap;
[numthreads(1,1,1)] void main() { View v = { heap, 16 }; v.data.Store(v.base, 7); }
