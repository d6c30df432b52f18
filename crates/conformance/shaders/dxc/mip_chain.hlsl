#include "common.hlsli"
RWTexture2D<float> mip0, mip1, mip2;
RWTexture2D<float> mip(uint level) {
    switch (level) {
        case 0: return mip0;
        case 1: return mip1;
        default: return mip2;
    }
}
#ifndef PLAIN
MAIN {
    for (uint level = 0; level < 3; level++) {
        RWTexture2D<float> target = mip(level);
        target[uint2(id, 0)] = uv.x + level;
    }
}
#else
MAIN { mip0[uint2(id, 0)] = uv.x + 0; mip1[uint2(id, 0)] = uv.x + 1; mip2[uint2(id, 0)] = uv.x + 2; }
#endif
