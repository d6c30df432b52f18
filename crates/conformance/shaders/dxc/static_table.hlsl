#include "common.hlsli"
static Texture2D<float4> table[3] = { red, green, blue };
MAIN {
    float4 sum = 0;
    for (int i = 0; i < 3; i++) sum += tap(table[i]) * (i + 1);
    result[id] = sum;
}
