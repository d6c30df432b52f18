// A texture that is returned from inside a loop.
#include "common.hlsli"

Texture2D<float> find(uint id) {
    for (uint i = 0; i < 8; i++) {
        if (source[i] == id) {
            result[4 + id] = i;
            return large;
        }
    }
    return large;
}

MAIN { result[id] = find(id).Load(texel(id)); }
