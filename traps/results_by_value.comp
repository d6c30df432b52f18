// Results come back in the right places when pointers become values, and twins that differ stay apart.
// input: 00000003 00000004
// expect: 00000004 00000003 00000007 00000004 00000007 0000000b 00000001 ffffffff
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

uint swap(inout uint a, inout uint b, uint unused) {
    uint sum = 0u;
    for (uint k = 0u; k < i[1]; k++) sum += k == 1u ? a + b : 0u;
    uint t = a;
    a = b;
    b = t;
    return sum;
}

uint minus(uint a, uint b) { return a - b; }
uint sunim(uint a, uint b) { return b - a; }

void main() {
    uint x = i[0], y = i[1];
    uint sum = swap(x, y, 1u);
    o[0] = x;
    o[1] = y;
    o[2] = sum;
    o[5] = swap(sum, x, 2u);
    o[3] = sum;
    o[4] = x;
    o[6] = minus(i[1], i[0]) + minus(y, y);
    o[7] = sunim(i[1], i[0]) + sunim(x, x);
}
