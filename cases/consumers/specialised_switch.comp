#version 450
// consumers: glsl-vulkan hlsl msl
// Inlining makes the selector an operation on a specialisation constant.
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint count = 2;
layout(binding = 0) buffer B { uint v[]; };
void touch(uint which) {
    switch (which) { case 0: v[0] += 1u; break; case 3: v[1] *= 3u; break; default: v[2] ^= 5u; }
}
void main() { touch(count + 1u); }
