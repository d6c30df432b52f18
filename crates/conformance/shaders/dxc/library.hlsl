// -T lib_6_6 -fspv-target-env=universal1.5
#include "common.hlsli"
export float4 shade(float4 x) { return x * tap(red); }
