// A local array of textures, indexed by the counter of a loop.
#include "common.hlsli"

MAIN {
    Texture2D<float> all[3];
    all[0] = small;
    all[1] = large;
    all[2] = small;
    float sum = 0;
    [unroll] for (int i = 0; i < 3; i++) sum = sum * 2 + all[i].Load(texel(id));
    result[id] = sum;
}
