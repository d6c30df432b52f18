#include "common.hlsli"
StructuredBuffer<float4> streams[3];
float4 read(StructuredBuffer<float4> all[3], uint i) { return all[i % 3][0]; }
MAIN { result[id] = read(streams, choice); }
