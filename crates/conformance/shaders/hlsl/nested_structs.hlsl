// Textures two structs deep, copied whole.
#include "common.hlsli"

struct Layer { Texture2D<float> t; float weight; };
struct Material { Layer base; Layer coat; };

MAIN {
    Material m;
    m.base.t = small;
    m.base.weight = 3;
    m.coat = m.base;
    m.coat.t = large;
    Material copy = m;
    result[id] = copy.base.t.Load(texel(id)) * copy.coat.weight + copy.coat.t.Load(texel(id));
}
