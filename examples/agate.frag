#version 450
// A polished slice of agate, drawn from the pixel's position alone.

#include "noise.glsl"

// The side of the square image, in pixels.
#ifndef SIZE
#define SIZE 256
#endif

layout(location = 0) out vec4 colour;

struct Layer {
    vec3 tint;
    float bands;
};

Layer layer_at(float depth) {
    if (depth < 0.25)
        return Layer(vec3(0.90, 0.86, 0.98), 130.0);
    if (depth < 0.50)
        return Layer(vec3(0.42, 0.22, 0.70), 75.0);
    if (depth < 0.75)
        return Layer(vec3(0.10, 0.55, 0.66), 50.0);
    return Layer(vec3(0.90, 0.52, 0.20), 100.0);
}

void main() {
    vec2 point = gl_FragCoord.xy / float(SIZE) * 2.0 - 1.0;

    // 0 at the stone's centre and 1 at its rim.
    float depth = length(point * vec2(1.0, 1.15)) * (0.85 + 0.7 * fractal_noise(point * 1.7 + 5.0, 4));

    Layer layer = layer_at(depth);
    float band = 0.5 + 0.5 * sin(depth * layer.bands + 4.0 * noise(vec2(depth * 18.0, 0.5)));
    vec3 stone = mix(layer.tint * 0.55, mix(layer.tint, vec3(1.0), 0.45), band * band);
    stone += 0.18 * exp(-9.0 * dot(point + 0.3, point + 0.3));

    vec3 cloth = vec3(0.07, 0.07, 0.10) * smoothstep(0.9, 1.3, depth);
    colour = vec4(mix(stone, cloth, smoothstep(0.98, 1.0, depth)), 1.0);
}
