#include "common.hlsli"
template <typename T, typename B> struct View {
    B buffer;
    uint base;
    T operator[](uint i) { return buffer[base + i]; }
    uint size() { uint n, stride; buffer.GetDimensions(n, stride); return n - base; }
};
template <typename V> float4 total(V v) { float4 s = 0; for (uint i = 0; i < min(v.size(), 3); i++) s += v[i]; return s; }
struct Pair { View<float4, StructuredBuffer<float4> > views[2]; };
#ifndef PLAIN
MAIN {
    Pair p;
    p.views[0].buffer = first;
    p.views[0].base = 0;
    p.views[1] = p.views[0];
    p.views[1].buffer = second;
    float4 sum = 0;
    for (int i = 0; i < 2; i++) sum += total(p.views[i]);
    result[id] = sum;
}
#else
MAIN {
    float4 sums[2] = { (float4)0, (float4)0 };
    uint n, stride, i;
    first.GetDimensions(n, stride);
    for (i = 0; i < min(n, 3); i++) sums[0] += first[i];
    second.GetDimensions(n, stride);
    for (i = 0; i < min(n, 3); i++) sums[1] += second[i];
    result[id] = sums[0] + sums[1];
}
#endif
