// A copy of an array keeps its values when the source changes, and a table of constants may be rewritten.
// input: 00000001 00000002 00000000
// expect: 0000000b 0000000b 00000032 00000002 00000009
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    uint source[3] = uint[](10u, 11u, 12u);
    source[i[2]] = 0u;
    uint copy[3] = source;
    for (uint k = 0u; k < i[1]; k++) {
        o[k] = copy[i[0]];
        source[i[0]] = 50u;
    }
    o[2] = source[i[0]];

    uint table[2];
    table[0] = 1u;
    table[1] = 2u;
    o[3] = table[i[0]];
    table[1] = 9u;
    o[4] = table[i[0]];
}
