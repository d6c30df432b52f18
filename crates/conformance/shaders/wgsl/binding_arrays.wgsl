enable wgpu_binding_array;

struct Data { first: u32, rest: array<u32> }
@group(0) @binding(0) var images: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(1) var samplers: binding_array<sampler, 2>;
@group(0) @binding(2) var<storage, read_write> buffers: binding_array<Data, 3>;
var<immediate> chosen: i32;

@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    buffers[i].rest[i] = buffers[chosen].first + arrayLength(&buffers[i].rest);
    return textureSample(images[i], samplers[chosen], vec2f()) + textureLoad(images[i], vec2u(i), 0);
}
