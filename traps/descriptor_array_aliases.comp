// Two elements of a descriptor array may be one buffer. lavapipe merges these loads itself, so only the code can tell.
// input: 00000004 00000000
// expect: 00000004 00000004
// require: (?s)OpLoad.*OpStore.*OpLoad
// setup: alias 2 0
// setup: buffer 2 00000000
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

layout(set = 0, binding = 2) buffer Many { uint m[]; } many[2];

void main() {
    o[0] = many[0].m[0];
    many[1].m[0] = 8u;
    o[1] = many[0].m[0];
}
