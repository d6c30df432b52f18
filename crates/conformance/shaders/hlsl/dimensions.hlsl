// A query of a texture that came through two calls.
#include "common.hlsli"

uint width(Texture2D<float> t) {
    uint w, h;
    t.GetDimensions(w, h);
    return w * 10 + h;
}
uint forward(Texture2D<float> t) {
    Texture2D<float> copy = t;
    return width(copy);
}

MAIN { result[id] = forward(small) * 100 + forward(layers[0]); }
