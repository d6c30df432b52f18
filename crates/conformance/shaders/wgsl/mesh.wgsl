enable wgpu_mesh_shader;

// The payload's type lies in a buffer too.
struct Payload { corners: array<vec4f, 3> }
struct Vertex { @builtin(position) position: vec4f }
struct Triangle { @builtin(triangle_indices) indices: vec3u }
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) triangles: array<Triangle, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) triangle_count: u32,
}
@group(0) @binding(0) var<storage> source: Payload;
var<task_payload> payload: Payload;
var<workgroup> out: Mesh;

@task @payload(payload) @workgroup_size(1) fn task() -> @builtin(mesh_task_size) vec3u {
    payload = source;
    return vec3u(1);
}

@mesh(out) @payload(payload) @workgroup_size(3) fn mesh(@builtin(local_invocation_index) i: u32) {
    out.vertex_count = 3;
    out.triangle_count = 1;
    out.vertices[i].position = payload.corners[i];
    out.triangles[0].indices = vec3u(0, 1, 2);
}
