// A struct with a texture, whose other member is chosen at run time.
#include "common.hlsli"

struct Scaled { Texture2D<float> t; float scale; };

Scaled make(uint id) {
    Scaled s;
    s.t = large;
    s.scale = 2;
    if (source[id] > 2) return s;
    s.scale = 7;
    return s;
}

MAIN {
    Scaled s = make(id);
    result[id] = s.t.Load(texel(id)) * s.scale;
}
