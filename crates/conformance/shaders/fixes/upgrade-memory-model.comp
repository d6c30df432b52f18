#version 450
// Members that are plain, coherent and volatile, beside shared memory, atomics and barriers.

layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint plain; coherent uint seen; volatile uint watched; };
shared uint total;

void main() {
    total = plain;
    barrier();
    seen = atomicAdd(watched, total);
    memoryBarrierBuffer();
    plain = seen + watched;
}
