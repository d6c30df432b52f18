#version 450
// consumers: glsl-vulkan hlsl
// A block of which this stage reads a late member, and one field of an array of structs.
struct Lamp { vec4 position; vec4 tint; vec4 cone; };
layout(binding = 0) uniform Frame { mat4 view; vec4 fog; Lamp lamps[4]; float time; float gain; } frame;
layout(location = 0) flat in int which;
layout(location = 0) out vec4 colour;
void main() { colour = frame.lamps[which].tint * frame.gain; }
