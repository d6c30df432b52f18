// A whole array of descriptors as a parameter.
#include "common.hlsli"

float sum(Texture2D<float> all[2], int3 at) { return all[0].Load(at) + 2 * all[1].Load(at); }

MAIN { result[id] = sum(layers, int3(id & 1, 0, 0)); }
