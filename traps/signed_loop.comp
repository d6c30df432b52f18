// A loop counter that starts below zero must reach a consumer as a signed integer
// input: 3f800000
// expect: 40200000
// forbid: OpConvertUToF
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer I { float scale; };
layout(binding = 1) buffer O { float sum; };
void main() {
    float s = 0.0;
    for (int i = -2; i <= 2; i++) s += exp2(-abs(float(i)) * scale);
    sum = s;
}
