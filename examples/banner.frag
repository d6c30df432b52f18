#version 450
// A striped cloth. See banner.vert.

layout(location = 0) in Surface {
    vec3 normal;
    vec3 tangent;
    vec4 uv;
    vec2 detail_uv;
    float shade;
    flat int stripes;
} surface;

layout(push_constant) uniform Params {
    vec3 dye;
} params;

layout(location = 0) out vec4 colour;

void main() {
    float stripe = fract(surface.uv.y / surface.uv.w * surface.stripes);
    float weave = 0.9 + 0.1 * sin(200.0 * surface.detail_uv.x);
    vec3 dye = mix(params.dye, vec3(0.9), smoothstep(0.4, 0.6, stripe));
    colour = vec4(dye * weave * surface.shade * abs(surface.normal.z), 1.0);
}
