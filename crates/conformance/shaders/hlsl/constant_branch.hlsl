// A texture that a branch on a constant chooses.
#include "common.hlsli"

MAIN {
    int quality = 2;
    Texture2D<float> t;
    if (quality * 2 > 3) t = large; else t = small;
    result[id] = t.Load(texel(id));
}
