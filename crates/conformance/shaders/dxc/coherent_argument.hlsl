#include "common.hlsli"
globallycoherent RWStructuredBuffer<uint> flags;
globallycoherent RWByteAddressBuffer raw;
uint publish(globallycoherent RWStructuredBuffer<uint> b, RWByteAddressBuffer r, uint i) { uint old; b[i] = i; DeviceMemoryBarrier(); r.InterlockedAdd(4 * i, b[i], old); return old; }
MAIN { result[id] = publish(flags, raw, id); }
