#include "common.hlsli"
RaytracingAccelerationStructure scene;
RayQuery<RAY_FLAG_NONE> start(RayDesc ray) { RayQuery<RAY_FLAG_NONE> q; q.TraceRayInline(scene, 0, 255, ray); return q; }
MAIN {
    RayDesc ray = { first[id].xyz, 0, float3(0, 1, 0), 100 };
    RayQuery<RAY_FLAG_NONE> q = start(ray);
    q.Proceed();
    result[id] = q.CommittedRayT();
}
