// One local that holds two textures in turn.
#include "common.hlsli"

MAIN {
    Texture2D<float> t = small;
    float first = t.Load(texel(id));
    t = large;
    result[id] = first + t.Load(texel(id));
}
