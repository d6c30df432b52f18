// A texture in a local.
#include "common.hlsli"

MAIN {
    Texture2D<float> t = large;
    result[id] = t.Load(texel(id));
}
