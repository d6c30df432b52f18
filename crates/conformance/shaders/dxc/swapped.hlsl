#include "common.hlsli"
void swap(inout Texture2D<float4> a, inout Texture2D<float4> b) { Texture2D<float4> t = a; a = b; b = t; }
uint lowest_bit(uint mask) { for (uint i = 0; i < 4; i++) if (mask >> i & 1) return i; return 0; }
MAIN {
    Texture2D<float4> a = red, b = green;
    swap(a, b);
    result[id] = tap(a) + b.SampleLevel(point_sampler, uv, 0, int2(lowest_bit(4), 0));
}
