#version 450
// Replaces each number with the count of Collatz steps that take it to 1.

layout(local_size_x = 8) in;

layout(set = 0, binding = 0) buffer Numbers {
    uint numbers[];
};

layout(constant_id = 0) const uint MAX_STEPS = 1000;

uint next(uint n) {
    if (n % 2 == 0)
        return n / 2;
    return 3 * n + 1;
}

uint count_steps(uint n) {
    for (uint steps = 0; steps < MAX_STEPS; steps++) {
        if (n <= 1)
            return steps;
        n = next(n);
    }
    return MAX_STEPS;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < numbers.length())
        numbers[index] = count_steps(numbers[index]);
}
