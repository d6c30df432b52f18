#version 450
// With banner.frag, a pair for `lapidary link`: it hands over more than that needs.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out Surface {
    vec3 normal;
    vec3 tangent;
    vec4 uv;
    vec2 detail_uv;
    float shade;
    flat int stripes;
} surface;

void main() {
    float wave = sin(8.0 * uv.x);
    gl_Position = vec4(position + 0.1 * wave * normal, 1.0);
    surface.normal = normal;
    surface.tangent = normalize(cross(normal, vec3(0.0, 1.0, 0.0)));
    surface.uv = vec4(uv, 0.0, 1.0);
    surface.detail_uv = uv;
    surface.shade = 0.8 + 0.2 * wave;
    surface.stripes = 5;
}
