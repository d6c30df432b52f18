// A loop with both a break and a continue must still be left once it is unrolled
// input: 00000000 00000001 00000002 00000001
// expect: 0000000b
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer I { uint w[]; };
layout(binding = 1) buffer O { uint o; };
void main() {
    uint sum = 1u;
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (w[i] == 0u) continue;
        if (w[i] == 2u) break;
        o = sum;
        if (w[i] == 3u) continue;
        sum += 10u;
    }
    o = sum;
}
