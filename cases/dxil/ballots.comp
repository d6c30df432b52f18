#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Direct3D gives a ballot, and leaves all that reads one to arithmetic.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint words[32]; };
layout(binding = 1) writeonly buffer Out { uvec4 results[32][8]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = words[i] * 2654435761u + i;
    uvec4 votes = subgroupBallot(x > 0x70000000u || gl_SubgroupInvocationID == 2u);
    uvec4 given = uvec4(subgroupBroadcastFirst(x) | 2u);
    results[i][0] = uvec4(subgroupBallotBitCount(votes), subgroupBallotInclusiveBitCount(votes), subgroupBallotExclusiveBitCount(given), subgroupBallotBitCount(given));
    results[i][1] = uvec4(subgroupBallotFindLSB(votes), subgroupBallotFindMSB(votes), subgroupBallotFindMSB(given), subgroupInverseBallot(given));
    results[i][2] = uvec4(subgroupBallotBitExtract(votes, x & 3u), subgroupAllEqual(uvec2(x >> 31, 1u)), subgroupShuffle(x, x & 3u), subgroupElect());
    results[i][3] = uvec4(subgroupQuadSwapDiagonal(x), subgroupQuadBroadcast(x, 2u), subgroupShuffleXor(x > 0x80000000u, 1u), gl_SubgroupID + 64u * gl_NumSubgroups);
    results[i][4] = gl_SubgroupEqMask;
    results[i][5] = gl_SubgroupGtMask;
    results[i][6] = gl_SubgroupLeMask;
    results[i][7] = gl_SubgroupGeMask ^ gl_SubgroupLtMask;
}
