#version 450
// consumers: glsl-vulkan
layout(local_size_x_id=0) in;
layout(binding=0) buffer B { uint v[]; };
void main() { v[gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x] = 1u; }
