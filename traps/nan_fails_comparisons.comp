// A negated comparison is true for a NaN, also where a consumer has no unordered ones
// input: 7fc00000 3f800000
// expect: 00000001 00000001 00000000
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer I { float x; float y; };
layout(binding = 1) buffer O { uint o[]; };
void main() {
    bool a = !(x < y), b = !(y <= x);
    o[0] = uint(a);
    o[1] = uint(b);
    o[2] = uint(0.0 < abs(x));
}
