#include "common.hlsli"
struct Particle { float4 position; uint flags[2]; };
RWStructuredBuffer<Particle> particles;
groupshared uint total;
groupshared float4 tile[4];
void step(inout Particle p) { p.position += 1; p.flags[1] = 3; }
void bump(inout uint x) { x = count; }
void fill(out float4 x, out Texture2D<float4> t, out StructuredBuffer<float4> b) { x = uv.xyxy; t = green; b = second; }
float4 sum(float4 all[4]) { return all[0] + all[choice & 3]; }
MAIN {
    Texture2D<float4> t;
    StructuredBuffer<float4> b;
    total = 0;
    GroupMemoryBarrierWithGroupSync();
    step(particles[id]);
    bump(total);
    fill(tile[id], t, b);
    GroupMemoryBarrierWithGroupSync();
    result[id] = tap(t) + b[id] + sum(tile) + total;
}
