#version 450
// Moves each vertex with up to four bones.

#ifndef BONES
#define BONES 32
#endif

layout(set = 0, binding = 0) uniform Scene {
    mat4 view_projection;
    mat4 bones[BONES];
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;

layout(location = 0) out vec3 world_normal;

struct Vertex {
    vec3 position;
    vec3 normal;
};

Vertex transform(Vertex vertex, mat4 matrix) {
    return Vertex((matrix * vec4(vertex.position, 1.0)).xyz, mat3(matrix) * vertex.normal);
}

void main() {
    mat4 pose = mat4(0.0);
    for (int i = 0; i < 4; i++)
        pose += weights[i] * scene.bones[joints[i] % BONES];

    Vertex posed = transform(Vertex(position, normal), pose);
    world_normal = normalize(posed.normal);
    gl_Position = scene.view_projection * vec4(posed.position, 1.0);
}
