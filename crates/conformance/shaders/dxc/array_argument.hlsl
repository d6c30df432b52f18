#include "common.hlsli"
float4 blend(Texture2D<float4> all[4], uint i) { return tap(all[i & 3]) + tap(all[(i + 1) & 3]); }
float4 outer(Texture2D<float4> all[4]) { return blend(all, choice); }
MAIN { result[id] = outer(layers); }
