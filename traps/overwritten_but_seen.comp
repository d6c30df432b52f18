// A store is not dead if a call, an index known only at run time or an early exit comes before the next.
// input: 00000000 00000001
// expect: 00000001 00000002 00000005 00000007
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

shared uint s[2];

uint peek() {
    uint sum = 0u;
    for (uint k = 0u; k < i[1]; k++) sum += s[k];
    return sum;
}

void main() {
    s[0] = 1u;
    o[0] = peek();
    s[0] = 2u;
    o[1] = s[i[0]];
    for (uint k = 0u; k < 4u; k++) {
        s[0] = 5u;
        if (i[1] == 1u) break;
        s[0] = 6u;
    }
    o[2] = peek();
    o[3] = 7u;
    if (i[0] == 0u) return;
    o[3] = 8u;
}
