#include "common.hlsli"
struct Cascade { Texture2D<float4> map; float scale; };
#ifndef PLAIN
MAIN {
    Cascade cascades[2] = { { red, 1 }, { red, 2 } };
    Cascade c = cascades[choice & 1];
    result[id] = tap(c.map) * c.scale;
}
#else
MAIN { result[id] = tap(red) * (1 + (choice & 1)); }
#endif
