// A row-major matrix in a struct that is copied to a local must still be read by rows
// input: 3f800000 40000000 40400000 40800000 3f800000 41200000
// expect: 41a80000 422c0000
// setup: env vulkan1.0
#version 460
layout(local_size_x = 1) in;
struct Item { mat2 m; vec2 v; };
layout(binding = 0, std430, row_major) buffer I { Item items[]; };
layout(binding = 1) buffer O { vec2 o; };
void main() {
    Item item = items[gl_LocalInvocationIndex];
    o = item.m * item.v;
}
