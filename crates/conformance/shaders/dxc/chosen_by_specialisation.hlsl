#include "common.hlsli"
[[vk::constant_id(0)]] const bool alternative = false;
MAIN {
    Texture2D<float4> t = green;
    if (alternative) t = red;
    result[id] = tap(t);
}
