// -T cs_6_6 -fvk-use-dx-layout -fspv-target-env=vulkan1.3
#include "common.hlsli"
struct Shapes {
    float1x3 row;
    float3x1 column;
    row_major int2x3 grid;
    bool2 flags;
    float sum() { return row[0][1] + column[1][0] + grid[1][2] + flags.y; }
};
cbuffer More { Shapes fixed; };
StructuredBuffer<Shapes> shapes;
#ifndef PLAIN
MAIN { result[id] = fixed.sum() + shapes[id].sum(); }
#else
#define SUM(s) (s.row[0][1] + s.column[1][0] + s.grid[1][2] + s.flags.y)
MAIN { result[id] = SUM(fixed) + SUM(shapes[id]); }
#endif
