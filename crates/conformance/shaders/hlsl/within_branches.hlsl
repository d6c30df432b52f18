// A local that holds another texture in each arm, and is used only there.
#include "common.hlsli"

MAIN {
    Texture2D<float> t;
    if (source[id] > 2) {
        t = small;
        result[id] = t.Load(texel(id));
    } else {
        t = large;
        result[id] = t.Load(texel(id));
    }
}
