#include "common.hlsli"
struct Base { float4 tint; float4 shade() { return tint * 2; } };
struct Light : Base {
    float3x3 basis;
    float falloff[3];
    bool enabled;
    float4 lit(uint i) { return enabled ? shade() * falloff[i % 3] : basis[1].xyzz; }
    void dim() { tint *= 0.5; falloff[1] = 0; enabled = !enabled; }
};
StructuredBuffer<Light> lights;
RWStructuredBuffer<Light> edited;
ConstantBuffer<Light> sun;
cbuffer More { Light moon; Light stars[2]; };
groupshared Light shared_lights[4];
static Light kept;
#ifndef PLAIN
MAIN {
    shared_lights[id] = lights[id];
    shared_lights[id].dim();
    kept = moon;
    kept.dim();
    edited[id].dim();
    result[id] = lights[id].lit(id) + sun.lit(1) + moon.lit(choice) + stars[id & 1].lit(2) + shared_lights[id].lit(0) + kept.lit(id);
}
#else
float4 lit(Light copy, uint i) { return copy.lit(i); }
Light dimmed(Light copy) { copy.dim(); return copy; }
MAIN {
    Light from_block = sun;
    edited[id] = dimmed(edited[id]);
    result[id] = lit(lights[id], id) + lit(from_block, 1) + lit(moon, choice) + lit(stars[id & 1], 2) + lit(dimmed(lights[id]), 0) + lit(dimmed(moon), id);
}
#endif
