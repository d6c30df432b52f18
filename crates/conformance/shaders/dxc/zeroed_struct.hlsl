#include "common.hlsli"
struct Material { Texture2D<float4> albedo; float4 tint; bool has_albedo; };
#ifndef PLAIN
MAIN {
    Material m;
    m.tint = uv.xxyy;
    m.has_albedo = choice & 1;
    if (m.has_albedo) m.albedo = red;
    Material copy = m;
    result[id] = copy.has_albedo ? tap(copy.albedo) * copy.tint : copy.tint;
}
#else
MAIN { result[id] = choice & 1 ? tap(red) * uv.xxyy : uv.xxyy; }
#endif
