// Storing what was read is needed once another store may have changed the place.
// input: 00000003 00000000 00000000 0000000b
// expect: 0000000b 0000000b
// setup: alias 2 0
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

layout(set = 0, binding = 2) buffer Twin { uint t[]; };

void main() {
    uint before = i[3];
    i[i[0]] = 50u;
    i[3] = before;
    o[0] = t[3];

    t[3] = 60u;
    i[3] = before;
    o[1] = t[3];
}
