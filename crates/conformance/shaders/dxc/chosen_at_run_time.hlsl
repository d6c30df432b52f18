#include "common.hlsli"
MAIN {
    Texture2D<float4> t = red;
    if (choice & 1) t = green;
    result[id] = tap(t);
}
