// -T cs_6_0 -fspv-target-env=vulkan1.2
[[vk::image_format("rgba8")]] RWTexture2D<float4> img;
void put(RWTexture2D<float4> t) { t[uint2(0,0)] = 1; }
[numthreads(1,1,1)] void main() { put(img); }
