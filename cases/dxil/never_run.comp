#version 460
// Once it is folded, the branch holds what the validator refuses. It never runs.
layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uint key; vec4 rows[2]; };
layout(binding = 1) buffer Out { uvec4 results[4][3]; uint words[]; };
layout(binding = 2, r32ui) uniform uimage2D images[2];
shared uint tile[4];

void main() {
    uint i = gl_LocalInvocationIndex, own[5] = uint[](1u, 2u, 3u, 4u, 5u);
    own[key % 5u] = tile[i] = key + i;
    results[i][0] = uvec4(own[i], tile[i], key, i);
    if (key * key != 2u) return;
    uint zero = 0u, far = 9u, unset;
    float infinity = 1.0 / float(zero);
    vec2 pair = vec2(infinity, rows[0].x);
    results[i][1] = uvec4(uvec2(key) / uvec2(zero, i), ivec2(key) % ivec2(i, zero)) + unset;
    results[i][2] = uvec4(log2(pair) + asin(pair), own[far] + tile[far], rows[far].x + pow(pair, rows[1].xy).x);
    words[0] = unset;
    tile[far] = imageLoad(images[far], ivec2(unset)).x;
    for (;;) atomicAdd(words[1], 1u);
}
