#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

uint twice(uint n) { return n + n; }

void main() { numbers[gl_GlobalInvocationID.x] = twice(numbers[gl_GlobalInvocationID.x]); }
