// -T lib_6_6 -fspv-target-env=vulkan1.2
#include "common.hlsli"
RaytracingAccelerationStructure scene;
struct Payload { float4 colour; uint depth; void add(float4 c) { colour += c; } };
struct Record { float4 tint; float4 get() { return tint; } };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;
static uint seed = 7;
void shoot(RaytracingAccelerationStructure world, inout Payload p) {
    RayDesc ray = { float3(0, 0, seed++), 0, float3(0, 1, 0), 100 };
    TraceRay(world, 0, 255, 0, 0, 0, ray, p);
}
void test(Texture2D<float4> mask) { if (tap(mask).a < 0.5) IgnoreHit(); }
[shader("raygeneration")] void generate() { Payload p = (Payload)0; shoot(scene, p); result[DispatchRaysIndex().x] = p.colour; }
[shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.add(record.get() * a.barycentrics.x); if (p.depth++ < 2) shoot(scene, p); }
[shader("anyhit")] void any_hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { for (uint i = 0; i < count; i++) test(layers[i]); AcceptHitAndEndSearch(); }
[shader("miss")] void miss(inout Payload p) { p.add(tap(blue)); CallShader(0, p); }
[shader("intersection")] void sphere() { BuiltInTriangleIntersectionAttributes a = { uv }; ReportHit(1, 0, a); }
