#include "common.hlsli"
Texture2D<float4> many[1024];
struct Atlas { Texture2D<float4> pages[1024]; float scale; };
float4 read(Atlas a, uint i) { return tap(a.pages[i & 3]) * a.scale; }
MAIN {
    Atlas a;
    a.pages = many;
    a.scale = 2;
    result[id] = read(a, choice);
}
