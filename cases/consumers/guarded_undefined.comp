#version 450
// consumers: naga glsl-vulkan
// Operands that become undefined constants, in code that need never run.
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int given[4]; int results[4]; };
void main() {
    int zero = 0, far = 40, table[3];
    for (int k = 0; k < given[0] && k < 3; k++) table[k] = given[k];
    if (given[1] == 12345) results[0] = given[0] / zero + (given[2] << far) + table[far];
    results[1] = given[3];
}
