// The resources of every shader here, set up as for a trap. spirv-opt's output gives the answers.
// input: 3 1 4 1 5 9 2 6
// expect: 0
// setup: buffer 2 b c d e f 10 11 12
// setup: texture 3 r32f 2x2 3f800000 40000000 40400000 40800000
// setup: texture 4 r32f 2x2 41200000 41a00000 41f00000 42200000
// setup: texture 5 r32f 1x1 0
// setup: image 6 r32ui 4x1 1 2 3 4
// setup: image 7 r32ui 4x1 5 6 7 8
// setup: texture 8 r32f 2x1 42c80000 43480000
// setup: texture 8 r32f 2x1 43960000 43c80000
#define MAIN [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex)

[[vk::binding(0)]] RWStructuredBuffer<uint> source;
[[vk::binding(1)]] RWStructuredBuffer<uint> result;
[[vk::binding(2)]] RWStructuredBuffer<uint> other;
[[vk::binding(3)]] Texture2D<float> small;
[[vk::binding(4)]] Texture2D<float> large;
[[vk::binding(5)]] SamplerState nearest;
[[vk::binding(6)]] RWTexture2D<uint> left;
[[vk::binding(7)]] RWTexture2D<uint> right;
[[vk::binding(8)]] Texture2D<float> layers[2];

int3 texel(uint id) { return int3(id & 1, id >> 1, 0); }
float2 centre(uint id) { return texel(id).xy * 0.5 + 0.25; }
