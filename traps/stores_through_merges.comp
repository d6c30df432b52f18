// A load after a branch gets the store of the path that was taken, fallthrough and breaks included.
// input: 00000001 00000000 00000002
// expect: 00000007 00000005 0000000c 00000015
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

shared uint s;

void main() {
    s = 5u;
    if (i[0] == 1u) s = 7u;
    o[0] = s;

    s = 5u;
    if (i[1] == 1u) s = 9u;
    o[1] = s;

    switch (i[2]) {
    case 1u: s = 10u;
    case 2u: s += 7u;
    case 3u: o[2] = s; break;
    default: s = 0u;
    }

    for (uint k = 0u; ; k++) {
        s = 20u + k;
        if (k == i[0]) break;
        s = 99u;
    }
    o[3] = s;
}
