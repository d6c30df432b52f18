// A texture that a switch on an argument chooses.
#include "common.hlsli"

float look(int which, uint id) {
    Texture2D<float> t = small;
    switch (which) {
        case 1: t = large; break;
        case 2: t = layers[1]; break;
    }
    return t.Load(int3(id & 1, 0, 0));
}

MAIN { result[id] = look(0, id) + look(1, id) + look(2, id); }
