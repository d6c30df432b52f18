#version 460
#extension GL_EXT_integer_dot_product : require
// Direct3D has the packed products of like signs, and none that saturates.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uvec4 words[8]; };
layout(binding = 1) writeonly buffer Out { ivec4 results[8][2]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 x = words[i] * 2654435761u + i * 0x1f2e3d4cu;
    int near_limit = (int(x.z) >> 16) + ((i & 1u) == 0u ? 0x7fff8000 : -0x7fff8000);
    results[i][0] = ivec4(dotPacked4x8EXT(x.x, x.y), dotPacked4x8EXT(int(x.x), int(x.y)), dotPacked4x8EXT(int(x.x), x.y), dotEXT(ivec3(x) >> 20, x.yzw >> 20));
    results[i][1] = ivec4(dotPacked4x8AccSatEXT(x.x, x.y, ~(x.z >> 15)), dotPacked4x8AccSatEXT(int(x.x), int(x.y), near_limit), dotPacked4x8AccSatEXT(int(x.x), x.w, near_limit), 0);
}
