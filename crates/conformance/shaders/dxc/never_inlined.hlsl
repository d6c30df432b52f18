#include "common.hlsli"
[noinline] float4 read(Texture2D<float4> t, StructuredBuffer<float4> b, inout float4 sum) { sum += b[0]; return tap(t); }
#ifndef PLAIN
MAIN { result[id] += read(red, first, result[id + 4]) + read(green, second, result[id + 8]); }
#else
MAIN {
    result[id + 4] += first[0];
    result[id + 8] += second[0];
    result[id] += tap(red) + tap(green);
}
#endif
