#include "common.hlsli"
struct Node { float4 value; uint64_t next; };
[[vk::push_constant]] struct { uint64_t root; } pushed;
MAIN {
    Node n = vk::RawBufferLoad<Node>(pushed.root, 8);
    vk::RawBufferStore<float4>(n.next, n.value + tap(red), 16);
}
