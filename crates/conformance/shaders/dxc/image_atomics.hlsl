#include "common.hlsli"
RWTexture2D<uint> depth[2];
globallycoherent RWTexture3D<int> voxels;
struct Target { RWTexture2D<uint> t; void splat(uint2 p, uint z) { InterlockedMax(t[p], z); } };
void mark(RWTexture3D<int> v, uint x) { int old; InterlockedCompareExchange(v[uint3(x, 0, 0)], 0, 5, old); result[x] = old; }
MAIN {
#ifdef PLAIN
    // By way of the struct, DXC's own module loses NonUniform before it reaches the texel.
    InterlockedMax(depth[NonUniformResourceIndex(id & 1)][uint2(id, 0)], count);
#else
    Target target;
    target.t = depth[NonUniformResourceIndex(id & 1)];
    target.splat(uint2(id, 0), count);
#endif
    mark(voxels, id);
}
