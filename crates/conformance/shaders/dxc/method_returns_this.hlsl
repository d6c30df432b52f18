#include "common.hlsli"
struct Item { float4 a; float b[2]; Item self() { return this; } void set(Item other) { this = other; } };
RWStructuredBuffer<Item> items;
MAIN {
    Item mine = items[id].self();
    mine.a += mine.b[1];
    items[id].set(mine);
}
