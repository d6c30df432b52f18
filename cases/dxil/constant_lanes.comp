#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// A constant buffer is read by the row, and only run time knows the lanes of these.
layout(local_size_x = 8) in;
layout(binding = 0, scalar) uniform In { uint first; uvec3 triples[8]; uint16_t shorts[10]; uvec2 pairs[8]; uint64_t longs[8]; u16vec3 narrow[8]; };
layout(binding = 1) writeonly buffer Out { uvec4 results[8][3]; };

void main() {
    uint i = gl_LocalInvocationIndex, j = (i + first) & 7u;
    results[i][0] = uvec4(triples[j], shorts[j + 1u]);
    results[i][1] = uvec4(pairs[j], unpack32(longs[j]));
    results[i][2] = uvec4(narrow[j], narrow[3].y);
}
