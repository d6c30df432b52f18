#include "common.hlsli"
[[vk::image_format("rgba8")]] RWTexture2D<float4> colour;
[[vk::image_format("rgba16f")]] RWTexture2D<float4> light[2];
[[vk::image_format("r32ui")]] RWBuffer<uint> histogram;
struct Targets { RWTexture2D<float4> a; RWTexture2D<float4> b; };
static RWTexture2D<float4> current = colour;
RWTexture2D<float4> last() { return light[1]; }
void put(RWTexture2D<float4> t, uint x) { uint w, h; t.GetDimensions(w, h); t[uint2(x, 0)] += uv.x + w; }
void tally(RWBuffer<uint> b) { InterlockedAdd(b[choice & 3], 1); }
MAIN {
    Targets t = { colour, light[0] };
    put(t.a, id);
    put(t.b, id);
    put(current, id);
    put(last(), id);
    tally(histogram);
}
