// Texels match by their coordinates' values. An atomic, or a write at a place known only at run time, may hit one.
// input: 00000001 00000000
// expect: 00000002 00000003 0000000c 0000001e 00000003 00000001
// setup: image 2 r32ui 2x2 00000001 00000002 00000003 00000004
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

layout(set = 0, binding = 2, r32ui) uniform uimage2D image;

void main() {
    int x = int(i[0]), y = int(i[1]);
    o[0] = imageLoad(image, ivec2(x, y)).x;
    o[1] = imageLoad(image, ivec2(y, x)).x;
    imageAtomicAdd(image, ivec2(1, 0), 10u);
    o[2] = imageLoad(image, ivec2(x, y)).x;
    imageStore(image, ivec2(x, y), uvec4(20u));
    imageStore(image, ivec2(1, 0), uvec4(30u));
    o[3] = imageLoad(image, ivec2(x, y)).x;
    o[4] = imageLoad(image, ivec2(y, x)).x;
    imageStore(image, ivec2(x, x), uvec4(5u));
    o[5] = imageLoad(image, ivec2(x, x)).w;
}
