#include "common.hlsli"
struct Material { Texture2D<float4> albedo; float4 tint; };
struct Pass {
    Material material;
    StructuredBuffer<float4> input;
    void run(uint i) { result[i] = input[i] + tap(material.albedo) * material.tint; }
};
struct Scaled : Pass { float scale; void go(uint i) { run(i); result[i + 4] = scale; } };
Pass make() { Pass p; p.material.albedo = red; p.material.tint = 2; p.input = first; return p; }
static Scaled scaled;
MAIN {
    make().run(id);
    scaled.material.albedo = green;
    scaled.material.tint = 1;
    scaled.input = second;
    scaled.scale = 3;
    scaled.go(id + 8);
}
