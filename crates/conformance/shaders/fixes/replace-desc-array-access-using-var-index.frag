#version 450
// Textures and buffers that are picked at run time.

layout(binding = 0) uniform texture2D images[3];
layout(binding = 3) uniform sampler nearest;
layout(binding = 4) buffer Data { vec4 last; } data[2];
layout(push_constant) uniform Choice { int image; uint slot; };

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(sampler2D(images[image], nearest), uv) + data[slot].last;
    data[slot].last = colour;
}
