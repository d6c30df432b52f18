// -T ms_6_6 -fspv-target-env=vulkan1.3
#include "common.hlsli"
struct Task { uint base[4]; uint at(uint i) { return base[i]; } };
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Face { uint id : SV_PrimitiveID; bool culled : SV_CullPrimitive; };
Vertex fetch(StructuredBuffer<float4> b, uint i) { Vertex v = { b[i], uv }; return v; }
[outputtopology("triangle")] [numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex, in payload Task task, out vertices Vertex v[4], out indices uint3 t[4], out primitives Face f[4]) {
    SetMeshOutputCounts(4, 4);
    v[id] = fetch(first, task.at(id));
    t[id] = uint3(0, 1, id);
    f[id].id = id;
    f[id].culled = id > count;
}
