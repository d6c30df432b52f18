#include "common.hlsli"
MAIN {
    Texture2D<float4> table[3] = { red, green, blue };
    result[id] = tap(table[choice % 3]);
}
