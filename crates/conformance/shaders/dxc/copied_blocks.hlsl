#include "common.hlsli"
struct Block { float4 rows[4]; float3x3 basis; bool flag; };
ConstantBuffer<Block> near, far;
StructuredBuffer<Block> blocks;
groupshared Block shared_block;
static Block kept = near;
ConstantBuffer<Block> pick() { if (count & 1) return near; return far; }
#ifndef PLAIN
MAIN {
    shared_block = near;
    Block local = blocks[id];
    ConstantBuffer<Block> picked = pick();
    GroupMemoryBarrierWithGroupSync();
    result[id] = shared_block.rows[id] + kept.rows[id] + local.rows[choice & 3] + picked.rows[choice & 3] + picked.flag;
}
#else
MAIN {
    float4 picked = count & 1 ? near.rows[choice & 3] : far.rows[choice & 3];
    result[id] = near.rows[id] + near.rows[id] + blocks[id].rows[choice & 3] + picked + (count & 1 ? near.flag : far.flag);
}
#endif
