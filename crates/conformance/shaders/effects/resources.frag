#version 450
// Arrays of descriptors, combined and separate samplers, shared bindings and unused declarations.
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const uint UNUSED = 3;
const int TWICE = COUNT * 2;

layout(binding = 0) uniform texture2D image;
layout(binding = 0) uniform sampler nearest;
layout(binding = 1) uniform sampler2D combined[2][3];
layout(binding = 8) uniform sampler2D single;
layout(set = 1, binding = 0) buffer Data { float first; float rest[]; } data[2];
layout(set = 1, binding = 4) uniform Spare { mat3 spare; };

layout(location = 0) in mediump vec2 uv;
layout(location = 1) flat in int index;
layout(location = 2) in vec4 ignored;
layout(location = 0) out vec4 colour;

vec4 look(sampler2D from) { return texture(from, uv * uv); }

double never_called(float x) { return subgroupAdd(dFdxFine(x)); }

void main() {
    float table[TWICE];
    table[index] = data[1].rest[index];
    debugPrintfEXT("%d", index);
    colour = look(combined[1][2]) + look(single) + texture(sampler2D(image, nearest), uv);
    colour[index] += table[0] + float(double(data[0].first));
}
