#version 450
// consumers: glsl-es-100 glsl-es-300
// A counted loop, too long to unroll, that WebGL 1 accepts as written.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D tex;
void main() {
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 200; k++) sum += texture(tex, uv + vec2(float(k) * 0.001, 0.0));
    colour = sum;
}
