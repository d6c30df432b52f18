// All blocks of shared memory are one memory, so a store to one that is never read by name counts.
// input: 00000006
// expect: 00000001 00000006
// setup: extension VK_KHR_workgroup_memory_explicit_layout
#version 460
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

shared A { uint a[2]; };
shared B { uvec2 b; };

void main() {
    a[1] = 1u;
    o[0] = a[1];
    b.y = i[0];
    o[1] = a[1];
}
