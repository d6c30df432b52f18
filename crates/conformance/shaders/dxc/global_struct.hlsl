#include "common.hlsli"
struct Material { Texture2D<float4> albedo; Texture2D<float4> normal; SamplerState s; };
Material material;
float4 shade(Material m) { return m.albedo.SampleLevel(m.s, uv, 0) + m.normal.SampleLevel(m.s, uv, 0); }
MAIN { result[id] = shade(material); }
