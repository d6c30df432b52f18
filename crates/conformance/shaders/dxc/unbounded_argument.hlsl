#include "common.hlsli"
Texture2D<float4> all[] : register(t0, space1);
float4 get(Texture2D<float4> a[], uint i) { return tap(a[NonUniformResourceIndex(i)]); }
MAIN { result[id] = get(all, id); }
