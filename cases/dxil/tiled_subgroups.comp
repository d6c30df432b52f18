#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
// In a group of two dimensions, each wave must still have a number of its own.
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) readonly buffer In { uint words[32]; };
layout(binding = 1) writeonly buffer Out { uint total; };
shared uint sums[32];

void main() {
    uint sum = subgroupAdd(words[gl_LocalInvocationIndex]);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    sum = 0u;
    for (uint wave = 0u; wave < gl_NumSubgroups; wave++) sum += sums[wave];
    total = sum;
}
