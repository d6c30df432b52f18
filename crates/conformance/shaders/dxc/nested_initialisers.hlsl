// -T cs_6_0
#include "common.hlsli"
RWByteAddressBuffer heap;
struct Slice { RWByteAddressBuffer data; uint base; };
struct Scene { Slice slices[2]; StructuredBuffer<float4> lights; Texture2D<float4> sky; };
static const Scene scene = { heap, 0, heap, 64, first, blue };
Slice slice(uint base) { Slice s = { heap, base }; return s; }
MAIN {
    Scene copy = { slice(16), scene.slices[1], second, red };
    copy.slices[1].data.Store(copy.slices[1].base + 4 * id, copy.slices[0].base);
    result[id] = scene.lights[id] + copy.lights[id] + tap(scene.sky);
}
