// -T cs_6_6 -fspv-target-env=vulkan1.1
#include "common.hlsli"
MAIN {
    float4 sum = 0;
    [unroll] for (uint i = 0; i < 4; i++) sum += WaveReadLaneAt(first[id], i) + QuadReadLaneAt(second[id], i);
    result[id] = sum;
}
