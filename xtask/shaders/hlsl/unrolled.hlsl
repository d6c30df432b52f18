// A local array of textures, indexed by the counter of a loop.
#include "common.hlsli"

MAIN {
    Texture2D<float> all[3] = { small, large, small };
    float sum = 0;
    [unroll] for (int i = 0; i < 3; i++) sum = sum * 2 + all[i].Load(texel(id));
    result[id] = sum;
}
