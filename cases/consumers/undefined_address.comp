#version 450
#extension GL_EXT_buffer_reference : require
// consumers: glsl-vulkan
// A reference that has no value on one path to a merge.
layout(local_size_x = 1) in;
layout(buffer_reference, std430) buffer Node { uint value; };
layout(binding = 0) buffer B { uint count; Node first; Node second; };
void main() {
    Node last;
    uint n = count;
    for (uint k = 0u; k < n; k++) { last = (k & 1u) == 0u ? first : second; last.value += k; }
    if (n > 0u) last.value = 7u;
}
