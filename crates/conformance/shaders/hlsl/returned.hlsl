// A texture as a function's result.
#include "common.hlsli"

Texture2D<float> pick() { return large; }

MAIN { result[id] = pick().Load(texel(id)); }
