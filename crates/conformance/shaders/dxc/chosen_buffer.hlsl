#include "common.hlsli"
StructuredBuffer<float4> pick() { if (choice & 1) return first; return second; }
MAIN { result[id] = pick()[id]; }
