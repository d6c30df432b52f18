#version 450
// consumers: glsl-es-100
// Integer code that rules would turn into shifts, masks, unsigned comparisons and calls of min.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    int x = int(uv.x * 64.0), y = int(uv.y * 64.0), cell = int(clamp(uv.x, 0.0, 1.0) * 255.0);
    float edge = x >= 0 && x < 32 ? 1.0 : 0.0, origin = x == 0 && y == 0 ? 1.0 : 0.0;
    colour = vec4(float(x < y ? x : y), float(cell / 16), edge, origin);
}
