#version 460
// An array of one descriptor that is indexed at run time, and an index of bytes with a negative term.
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform In { uint key; };
layout(binding = 1) buffer Out { uint results[8]; } only[1];
shared uint8_t bytes[8];

void main() {
    int i = int(gl_LocalInvocationIndex), zero = int(key * key == 2u), back = i | (zero - 8);
    bytes[back + 8] = uint8_t(key + uint(i));
    barrier();
    only[zero].results[i] = uint(bytes[i]);
}
