// A control barrier shows what others wrote to a buffer, and shows them a store that is overwritten later.
// input: 0000000a 00000014
// expect: 00000014 0000000a 00000065 00000064 00000000 00000000
#version 460
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    uint own = gl_LocalInvocationIndex, other = own ^ 1u;
    o[own] = i[other];
    memoryBarrierBuffer();
    barrier();
    i[own] = 100u + own;
    memoryBarrierBuffer();
    barrier();
    o[2u + own] = i[other];
    barrier();
    i[own] = 0u;
    memoryBarrierBuffer();
    barrier();
    o[4u + own] = i[other];
}
