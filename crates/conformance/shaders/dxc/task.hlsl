// -T as_6_6 -fspv-target-env=vulkan1.3
#include "common.hlsli"
struct Task { uint base[4]; void set(uint i, uint x) { base[i] = x; } };
groupshared Task task;
void write(inout uint slot, StructuredBuffer<float4> b) { slot += b[0].x; }
MAIN { task.set(id, count); write(task.base[id], first); DispatchMesh(count, 1, 1, task); }
