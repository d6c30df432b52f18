// -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.1
#include "common.hlsli"
struct Packed { half4 colour; uint16_t2 ids; half weight() { return colour.a * half(ids.x & 3); } };
StructuredBuffer<Packed> packed;
RWStructuredBuffer<Packed> copies;
Packed load(StructuredBuffer<Packed> b, uint i) { if (i > 2) return b[0]; return b[i]; }
MAIN {
    copies[id] = load(packed, id);
    half4 sum = 0;
    [unroll] for (int16_t i = 0; i < 2; i++) sum += half4(red.SampleLevel(point_sampler, uv, 0, int2(i, 0)));
    result[id] = sum * packed[id].weight();
}
