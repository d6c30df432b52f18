#include "common.hlsli"
RaytracingAccelerationStructure scene;
RaytracingAccelerationStructure scenes[2];
struct Tracer { RaytracingAccelerationStructure world; uint mask; };
void finish(inout RayQuery<RAY_FLAG_NONE> q) { while (q.Proceed()) q.CommitNonOpaqueTriangleHit(); }
float distance(RayQuery<RAY_FLAG_NONE> q) { return q.CommittedStatus() == COMMITTED_NOTHING ? -1 : q.CommittedRayT(); }
float trace(Tracer t, float3 to) {
    RayDesc ray = { float3(0, 0, 0), 0, to, 100 };
    RayQuery<RAY_FLAG_NONE> q;
    q.TraceRayInline(t.world, 0, t.mask, ray);
    finish(q);
    return distance(q);
}
MAIN {
    Tracer a, b;
    a.world = scene;
    a.mask = 1;
    b.world = scenes[choice & 1];
    b.mask = 2;
    for (uint i = 0; i < count; i++) result[id] += trace(a, first[i].xyz) + trace(b, 1);
}
