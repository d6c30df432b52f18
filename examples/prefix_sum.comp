#version 450
// The running totals of each workgroup's values, by doubling strides through shared memory.

const uint GROUP = 16;
layout(local_size_x = GROUP) in;

layout(set = 0, binding = 0) readonly buffer Values {
    uint values[];
};
layout(set = 0, binding = 1) writeonly buffer Totals {
    uint totals[];
};

shared uint partial[GROUP];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint index = gl_GlobalInvocationID.x;
    uint total = index < values.length() ? values[index] : 0;

    for (uint stride = 1; stride < GROUP; stride *= 2) {
        partial[lane] = total;
        barrier();
        if (lane >= stride)
            total += partial[lane - stride];
        barrier();
    }

    if (index < totals.length())
        totals[index] = total;
}
