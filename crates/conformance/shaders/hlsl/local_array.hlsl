// A local array of textures, with constant indices.
#include "common.hlsli"

MAIN {
    Texture2D<float> both[2];
    both[0] = large;
    both[1] = small;
    result[id] = both[0].Load(texel(id)) - both[1].Load(texel(id));
}
