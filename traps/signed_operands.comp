// Signed operations on words that are stored unsigned, and the other way round
// input: fff00000 00000005 fffffff0
// expect: c1800000 fff00000 00000005 0fffffff 4f800000 00100000
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer I { uint word; int five; int minus; };
layout(binding = 1) buffer O { float shifted; int least; uint small; uint logical; float large; uint negated; };
void main() {
    shifted = float(int(word) >> 16);
    least = min(int(word), five);
    small = min(uint(minus), uint(five));
    logical = uint(minus) >> 4;
    large = float(uint(minus));
    negated = 0u - word;
}
