// A row of conditional continues, with a break among them, needs no deeper nesting the longer it is.
// input: 0000000c 00000000 00000001 00000002 00000003 00000004 00000005 00000006
// expect: 00000000 0000000a 0000003b 00000105 00000406 00000ef0 00003561 00003e50
// expect: 0000177b
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    uint x = 0u;
    for (uint k = 0u; k < i[0]; o[k++] = x) {
        x = k;
        x = x * 3u + 0u;
        if (k == i[1]) continue;
        x = x * 3u + 1u;
        if (k == i[2]) continue;
        x = x * 3u + 2u;
        if (k == i[3]) continue;
        x = x * 3u + 3u;
        if (k == i[4]) continue;
        x = x * 3u + 4u;
        if (k == i[5]) continue;
        x = x * 3u + 5u;
        if (k == i[6]) continue;
        if (k == 8u) break;
        x = x * 3u + 6u;
        if (k == i[7]) continue;
        x += 100u;
    }
    o[8] = x;
}
