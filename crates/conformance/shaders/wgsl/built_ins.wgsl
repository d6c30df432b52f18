enable clip_distances;
enable dual_source_blending;

struct Vertex {
    @builtin(position) @invariant position: vec4f,
    @builtin(clip_distances) clip: array<f32, 2>,
    @location(0) @interpolate(flat) index: u32,
    @location(1) @interpolate(linear, sample) uv: vec2f,
}
struct Colours {
    @location(0) @blend_src(0) first: vec4f,
    @location(0) @blend_src(1) second: vec4f,
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) mask: u32,
}

@vertex fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Vertex {
    return Vertex(vec4f(f32(v)), array(1.0, 2.0), i, vec2f());
}

@fragment fn fragment(
    @builtin(position) p: vec4f,
    @builtin(front_facing) front: bool,
    @builtin(sample_index) index: u32,
    @builtin(sample_mask) mask: u32,
) -> Colours {
    return Colours(p, vec4f(f32(front)), p.z, mask >> index);
}

@fragment fn only_mask(@builtin(sample_mask) mask: u32) -> @builtin(sample_mask) u32 { return mask; }
