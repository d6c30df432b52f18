// Storage images in locals and parameters, read and written.
#include "common.hlsli"

void add(RWTexture2D<uint> to, RWTexture2D<uint> from, int2 at) { to[at] = to[at] + from[at]; }

MAIN {
    RWTexture2D<uint> target = right;
    add(target, left, int2(id, 0));
    result[id] = target[int2(id, 0)];
}
