#include "common.hlsli"
RaytracingAccelerationStructure scene;
struct Walk {
    RayQuery<RAY_FLAG_NONE> q;
    uint steps;
    void start(RayDesc ray) { q.TraceRayInline(scene, 0, 255, ray); steps = 0; }
    bool next() { steps++; return q.Proceed(); }
};
static RayQuery<RAY_FLAG_FORCE_OPAQUE> shadow;
MAIN {
    RayDesc ray = { first[id].xyz, 0, float3(0, 1, 0), 100 };
    Walk walk;
    walk.start(ray);
    while (walk.next()) {}
    shadow.TraceRayInline(scene, 0, 255, ray);
    shadow.Proceed();
    result[id] = walk.steps + shadow.CommittedRayT();
}
