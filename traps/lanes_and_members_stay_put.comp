// Lanes keep their order when scalars become vectors, and members their offsets when unused ones go.
// input: 00000008 00000006 00000002 00000003
// expect: 00000003 00000006 00000004 00000016 00000037
// setup: uniform 2 0000000b 00000016 00000000 00000000 00000021 0000002c 00000000 00000000 00000000 00000037 00000000 00000000 00000042
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

struct Pair { uint unused; uint used; };
layout(set = 0, binding = 2) uniform Block { uint a; uint b; Pair pairs[2]; uint c; } u;

shared uvec2 s;

void main() {
    uvec2 a = uvec2(i[0], i[1]), b = uvec2(i[2], i[3]);
    s = uvec2(a.y - b.y, a.x - b.x);
    barrier();
    o[0] = s.x;
    o[1] = s.y;
    o[2] = (a / uvec2(b.x, 1u)).x;
    o[3] = u.b;
    o[4] = u.pairs[i[2] - 1u].used;
}
