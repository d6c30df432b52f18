// A division does not leave a loop that may not run, and a load does not leave one that writes.
// input: 00000000 00000000 00000003 00000000
// expect: 00000000 00000006
// forbid: (?s)\A(?:(?!OpLoopMerge).)*OpUDiv
#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer In { uint i[]; };
layout(set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    uint count = i[0], divisor = i[1], sum = 0u;
    for (uint k = 0u; k < count; k++) sum += 100u / divisor;
    o[0] = sum;

    for (uint k = 0u; k < i[2]; k++) o[1] += 1u + i[3]++;
}
