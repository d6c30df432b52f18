#include "common.hlsli"
struct Camera { float4x4 view; row_major float3x4 bones[2]; float4 eye; };
ConstantBuffer<Camera> cameras[2];
TextureBuffer<Camera> history;
[[vk::push_constant]] ConstantBuffer<Camera> pushed;
float4 project(ConstantBuffer<Camera> c, float4 p) { return mul(c.view, p) + c.bones[choice & 1][1]; }
float4 eye(Camera c) { return c.eye; }
static ConstantBuffer<Camera> current = cameras[1];
MAIN { result[id] = project(cameras[choice & 1], first[id]) + project(current, 1) + eye(history) + eye(pushed); }
