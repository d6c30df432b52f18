#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// What takes more than one instruction.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uvec2 words[8]; };
layout(binding = 1) writeonly buffer Out { uvec4 results[8][4]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = i == 0u ? 0u : i == 1u ? ~0u : words[i].x * 2654435761u, y = words[i].y + i;
    int width = int(i * 32u / 7u), offset = int(y % uint(33 - width)), exponent;
    results[i][0] = uvec4(findMSB(x), findMSB(int(x)), findLSB(x), bitCount(x));
    results[i][1] = uvec4(bitfieldExtract(x, offset, width), bitfieldExtract(int(x), offset, width), bitfieldInsert(x, y, offset, width), bitfieldReverse(x));
    uvec2 product;
    ivec2 signed_product;
    umulExtended(x, ~y, product.x, product.y);
    imulExtended(int(x), int(~y), signed_product.x, signed_product.y);
    results[i][2] = uvec4(product, signed_product);
    float significand = frexp(float(int(x) >> 9), exponent);
    results[i][3] = uvec4(floatBitsToUint(ldexp(significand, int(i) - 3)), exponent, unpack32(pack64(uvec2(x, y)) >> (y & 63u)));
}
