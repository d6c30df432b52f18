// -T cs_6_0 -fspv-target-env=vulkan1.2
struct Light { float power; float twice() { return power * 2; } };
StructuredBuffer<Light> lights; RWStructuredBuffer<float> o;
[numthreads(1,1,1)] void main() { o[0] = lights[0].twice(); }
