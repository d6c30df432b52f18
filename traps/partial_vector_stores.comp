// A store serves a load only for the lanes that it wrote, and a lane chosen at run time may be any.
// input: 00000002 00000028
// expect: 00000001 00000009 00000003 00000004 00000001 00000009 00000028 00000004
// expect: 00000028
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

shared uvec4 s;

void main() {
    s = uvec4(1u, 2u, 3u, 4u);
    s.y = 9u;
    uvec4 v = s;
    s[i[0]] = i[1];
    uvec4 w = s;
    for (int k = 0; k < 4; k++) {
        o[k] = v[k];
        o[4 + k] = w[k];
    }
    o[8] = s.z;
}
