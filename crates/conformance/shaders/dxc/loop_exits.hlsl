#include "common.hlsli"
float4 search() {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 6; i++) {
        switch ((choice + i) & 3) {
            case 0: continue;
            case 1: sum *= 2; break;
        }
        sum += red.SampleLevel(point_sampler, uv, 0, int2(i, 0));
        if (sum.x > 5) return sum;
        if (sum.y > 4) break;
    }
    return -sum;
}
MAIN { result[id] = search(); }
