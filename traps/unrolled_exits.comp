// Unrolling keeps `continue`, `break` and the counter's last value, however the counter steps.
// input: 00000001 00000003
// expect: 00000002 00000003 0000000f 00000002 00000015
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    uint k, sum = 0u;
    [[unroll]] for (k = 0u; k < 5u; k++) {
        if (k == i[0]) continue;
        if (k == i[1]) break;
        sum += k;
    }
    o[0] = sum;
    o[1] = k;

    [[unroll]] for (uint step = 8u; step > 0u; step >>= 1u) o[2] += step;
    [[unroll]] for (uint wraps = 0xffffffffu; wraps != 1u; wraps++) o[3]++;

    uint table[3];
    k = 0u;
    do table[k] = 6u + k; while (++k < 3u);
    for (k = 0u; k < 3u; k++) o[4] += table[k];
}
