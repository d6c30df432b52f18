#version 460
#extension GL_EXT_multiview : require
// The position depends on the view, and one varying only by way of a branch.
layout(binding = 0) uniform Eyes { mat4 eyes[2]; };
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 shared_uv;
layout(location = 1) out float side;

void main() {
    gl_Position = eyes[gl_ViewIndex] * position;
    shared_uv = uv;
    if (gl_ViewIndex == 0) side = uv.x;
}
