// A texture that early returns choose by a constant.
#include "common.hlsli"

Texture2D<float> pick(int which) {
    if (which == 0) return small;
    return large;
}

MAIN { result[id] = pick(0).Load(texel(id)) * pick(1).Load(texel(id)); }
