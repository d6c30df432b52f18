#version 450
// An input that stays only if the interface is preserved.

layout(location = 0) in vec4 tint;
layout(location = 1) in vec4 unused;
layout(location = 0) out vec4 colour;

void main() {
    vec4 dead = unused;
    colour = tint * 0.5;
}
