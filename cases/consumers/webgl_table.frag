#version 450
// consumers: glsl-es-100
// The only way to write a table in WebGL 1.
layout(binding = 0) uniform U { int n; } u;
layout(location = 0) out vec4 colour;
void main() {
    float weights[3];
    weights[0] = 0.25; weights[1] = 0.5; weights[2] = 0.125;
    colour = vec4(weights[u.n]);
}
