#include "common.hlsli"
struct Bits {
    uint low : 4;
    uint middle : 12;
    int high : 16;
    uint sum() { return middle + high; }
    void set(uint x) { low = x; }
};
RWStructuredBuffer<Bits> all;
cbuffer More { Bits fixed; };
MAIN {
    all[id].set(3);
    result[id] = all[id].sum() + fixed.sum();
}
