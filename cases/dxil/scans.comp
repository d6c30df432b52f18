#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
// Direct3D has no clusters, and scans only sums and products. Some lanes are inactive.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint words[32]; };
layout(binding = 1) writeonly buffer Out { uvec4 results[32][4]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = words[i] * 2654435761u + i;
    if ((x >> 13) % 3u == 0u) return;
    float f = float(x >> 24);
    results[i][0] = uvec4(subgroupExclusiveMin(x), subgroupInclusiveMax(int(x)), subgroupExclusiveAnd(x), subgroupInclusiveXor(x));
    results[i][1] = uvec4(subgroupClusteredAdd(x, 2), subgroupClusteredMin(int(x), 4), subgroupClusteredOr(x, 4), subgroupClusteredAdd(f, 4));
    results[i][2] = uvec4(subgroupInclusiveAdd(x), subgroupExclusiveMul(x | 1u), subgroupMax(x), subgroupMin(int(x)));
    results[i][3] = uvec4(subgroupExclusiveAnd(x > 0x20000000u), subgroupXor(f > 99.0), subgroupInclusiveMin(f), floatBitsToUint(subgroupExclusiveMax(f)));
}
