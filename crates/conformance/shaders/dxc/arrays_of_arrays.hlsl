#include "common.hlsli"
#ifndef PLAIN
Texture2D<float4> grid[2][3];
float4 row(Texture2D<float4> all[3]) { return tap(all[count % 3]); }
MAIN { result[id] = tap(grid[choice & 1][2]) + row(grid[1]); }
#else
Texture2D<float4> grid[6];
MAIN { result[id] = tap(grid[(choice & 1) * 3 + 2]) + tap(grid[3 + count % 3]); }
#endif
