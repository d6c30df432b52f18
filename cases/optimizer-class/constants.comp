#version 450
// A specialisation constant of each type, an array with a stride of 16, and things that are unused.

layout(local_size_x = 4) in;

layout(constant_id = 0) const uint COUNT = 3;
layout(constant_id = 11) const float GAIN = 1.0;
layout(constant_id = 12) const bool NEGATES = false;
layout(constant_id = 13) const int OFFSET = 5;
layout(constant_id = 14) const double SCALE = 0.5;
layout(constant_id = 15) const int UNUSED = 1;

layout(binding = 0) uniform Table { vec2 entries[4]; };
layout(binding = 1) buffer Results { float results[4]; };
layout(binding = 2) buffer Unused { float unused; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    float value = entries[lane].x * GAIN + float(int(COUNT) + OFFSET) + float(SCALE);
    results[lane] = NEGATES ? -value : value;
}
