#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
// The sum is over the lanes that leave the loop together.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint words[32]; };
layout(binding = 1) writeonly buffer Out { uint results[32]; };

void main() {
    uint i = gl_LocalInvocationIndex, key = (words[i] + i * i / 3u) % 3u;
    for (;;) {
        if (subgroupBroadcastFirst(key) == key) {
            results[i] = subgroupAdd(words[i] + i);
            break;
        }
    }
}
