@group(0) @binding(0) var line: texture_1d<u32>;
@group(0) @binding(1) var layers: texture_2d_array<i32>;
@group(0) @binding(2) var volume: texture_3d<f32>;
@group(0) @binding(3) var cubes: texture_cube_array<f32>;
@group(0) @binding(4) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(5) var depth: texture_depth_2d_array;
@group(0) @binding(6) var depth_samples: texture_depth_multisampled_2d;
@group(0) @binding(7) var both: texture_storage_2d_array<r32uint, read_write>;
@group(0) @binding(8) var swapped: texture_storage_2d<bgra8unorm, write>;
@group(0) @binding(9) var rare: texture_storage_1d<rg32float, read>;
@group(0) @binding(10) var flat: texture_2d<f32>;
@group(0) @binding(11) var row: texture_1d<f32>;
@group(1) @binding(0) var linear: sampler;
@group(1) @binding(1) var less: sampler_comparison;

@fragment fn main(@location(0) p: vec3f, @location(1) @interpolate(flat) u: vec3u) -> @location(0) vec4f {
    let i = vec3i(u);
    var sum = vec4f(textureLoad(line, i.x, u.y)) + vec4f(textureLoad(line, u.x, i.y));
    sum += vec4f(textureLoad(layers, u.xy, i.z, u.z)) + vec4f(textureLoad(layers, i.xy, u.z, i.z));
    sum += textureLoad(volume, u, 0) + textureLoad(samples, u.xy, i.z) + textureLoad(samples, i.xy, u.z);
    sum += textureLoad(depth, u.xy, i.z, u.z) + textureLoad(depth_samples, i.xy, u.z);
    sum += textureLoad(rare, u.x) + vec4f(textureLoad(both, u.xy, i.z));
    sum += textureSample(cubes, linear, p, i.x) + textureSampleGrad(cubes, linear, p, u.x, p, p);
    sum += textureSample(row, linear, p.x) + textureSampleBaseClampToEdge(flat, linear, p.xy);
    sum += textureSampleBias(volume, linear, p, p.x, vec3i(1, -8, 7));
    sum += textureSampleLevel(depth, linear, p.xy, i.x, u.y) + textureSample(depth, linear, p.xy, u.x);
    sum += textureSampleCompare(depth, less, p.xy, i.x, p.z) + textureSampleCompareLevel(depth, less, p.xy, 0, p.z);
    sum += textureGather(2, cubes, linear, p, 1) + vec4f(textureGather(1, layers, linear, p.xy, u.x, vec2i(1)));
    sum += textureGatherCompare(depth, less, p.xy, i.x, p.z) + textureGather(depth, linear, p.xy, 0);
    sum += f32(textureDimensions(line, i.x) + textureDimensions(cubes, u.x).y + textureDimensions(both).x);
    sum += f32(textureNumLayers(cubes) + textureNumLayers(both) + textureNumLevels(depth) + textureNumSamples(samples));
    textureStore(both, i.xy, u.z, vec4u(sum));
    textureStore(swapped, u.xy, sum);
    return sum;
}
