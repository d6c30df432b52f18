@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

fn cut(alpha: f32) -> f32 {
    if (alpha < 0.5) { discard; }
    return alpha;
}

fn never() -> f32 { discard; }

@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var colour = vec4f(cut(uv.x));
    loop {
        colour += textureSampleBias(image, linear, uv, colour.x);
        continuing {
            if (colour.y > 2.0) { discard; }
            break if colour.z > 1.0;
        }
    }
    switch (i32(uv.y)) {
        case 1: { discard; }
        case 2: { colour.x = never(); }
        default: {}
    }
    return colour;
}
