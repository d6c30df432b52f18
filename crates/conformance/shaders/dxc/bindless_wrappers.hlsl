#include "common.hlsli"
Texture2D<float4> textures[] : register(t0, space1);
ByteAddressBuffer buffers[] : register(t0, space2);
struct Handle {
    uint index;
    Texture2D<float4> texture() { return textures[NonUniformResourceIndex(index)]; }
    ByteAddressBuffer buffer() { return buffers[NonUniformResourceIndex(index)]; }
    template <typename T> T load(uint i) { return buffer().Load<T>(i * sizeof(T)); }
};
struct Vertex { float3 position; uint colour; };
MAIN {
    Handle h = { id & 1 };
    Vertex v = h.load<Vertex>(id);
    result[id] = tap(h.texture()) + float4(v.position, v.colour & 255);
}
