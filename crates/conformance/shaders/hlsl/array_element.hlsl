// An element of an array of descriptors, chosen at run time, in a local.
#include "common.hlsli"

MAIN {
    Texture2D<float> t = layers[source[1]];
    result[id] = t.Load(int3(id & 1, 0, 0));
}
