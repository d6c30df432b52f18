enable wgpu_binding_array;

struct Plain { x: u32 }
struct Data { first: u32, rest: array<u32> }
@group(0) @binding(0) var few: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(1) var samplers: binding_array<sampler, 2>;
@group(1) @binding(0) var many: binding_array<texture_2d<f32>>;
@group(2) @binding(0) var<storage, read_write> plain: binding_array<Plain>;
@group(3) @binding(0) var<storage, read_write> data: binding_array<Data>;

@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    plain[i].x = plain[1].x;
    data[i].rest[i] = arrayLength(&data[i].rest);
    return textureSample(few[i], samplers[i], vec2f()) + textureSample(many[i], samplers[0], vec2f());
}
