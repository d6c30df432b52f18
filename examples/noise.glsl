// Value noise, for other shaders to include.
#ifndef NOISE_GLSL
#define NOISE_GLSL

// A number in [0, 1) for each point of the integer grid.
float hash(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits ^= bits >> 13;
    return float(bits >> 8) / 16777216.0;
}

float noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    float low = mix(hash(cell), hash(cell + ivec2(1, 0)), blend.x);
    float high = mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), blend.x);
    return mix(low, high, blend.y);
}

float fractal_noise(vec2 point, int octaves) {
    float sum = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * noise(point);
        point = mat2(1.6, 1.2, -1.2, 1.6) * point;
        weight *= 0.5;
    }
    return sum;
}

#endif
