#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// DXIL's arrays hold scalars of one type.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint words[8]; };
layout(binding = 1) writeonly buffer Out { uvec4 results[8][3]; };
struct Paired { uint word; f16vec2 halves; double wide; };
struct Odd { uint16_t small; uint word; };
struct Nested { bool flags[3]; mat2 turn; uvec2 pairs[3]; };
shared Paired paired[8];
shared Odd odd[8];

void main() {
    uint i = gl_LocalInvocationIndex, x = words[i] + i;
    paired[i] = Paired(x, f16vec2(x & 63u, i), double(x));
    odd[i] = Odd(uint16_t(x >> 3), ~x);
    Nested own[3];
    for (uint j = 0u; j < 3u; j++) {
        own[(j + x) % 3u] = Nested(bool[](j > 0u, j > 1u, x > 9u), mat2(j, 1, 2, i), uvec2[](uvec2(j), uvec2(x, j), uvec2(i, 7)));
    }
    own[x % 3u].pairs[i % 3u].y += 100u;
    barrier();
    Paired p = paired[7u - i];
    Nested n = own[i % 3u];
    results[i][0] = uvec4(p.word, p.halves, p.wide);
    results[i][1] = uvec4(odd[i ^ 1u].small, odd[i ^ 2u].word, own[1].flags[x % 3u], own[x % 3u].turn[i & 1u].y);
    results[i][2] = uvec4(n.pairs[1], n.pairs[2]);
}
