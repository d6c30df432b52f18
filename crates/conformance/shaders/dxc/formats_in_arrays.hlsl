#include "common.hlsli"
[[vk::image_format("r16f")]] RWTexture2D<float> planes[4];
[[vk::image_format("rgba8")]] Buffer<float4> colours;
float read(RWTexture2D<float> all[4]) { return all[choice & 3][uint2(0, 0)]; }
float4 fetch(Buffer<float4> b) { return b[count & 3]; }
#ifndef PLAIN
MAIN {
    RWTexture2D<float> plane = planes[0];
    if (count & 1) plane = planes[NonUniformResourceIndex(id)];
    result[id] = plane[uint2(1, 0)] + read(planes) + fetch(colours);
}
#else
MAIN {
    float chosen = planes[NonUniformResourceIndex(count & 1 ? id : 0)][uint2(1, 0)];
    result[id] = chosen + planes[choice & 3][uint2(0, 0)] + colours[count & 3];
}
#endif
