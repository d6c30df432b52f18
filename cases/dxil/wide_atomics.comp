#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Atomics of 64 bits need shader model 6.6, and those on floats a loop.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint words[16]; };
layout(binding = 1) buffer Out { uint64_t sum; int64_t least; uint64_t greatest; float total; };
shared uint64_t most;
shared float count;

void main() {
    uint x = words[gl_LocalInvocationIndex];
    uint64_t wide = uint64_t(x) * 0x9e3779b97f4a7c15ul;
    if (gl_LocalInvocationIndex == 0u) {
        most = 0ul;
        count = 0.0;
    }
    barrier();
    atomicAdd(sum, wide);
    atomicMin(least, int64_t(wide));
    atomicMax(most, wide);
    atomicAdd(count, float(x & 255u));
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        greatest = most;
        total = 0.0;
        atomicAdd(total, count);
    }
}
