#include "common.hlsli"
#define TEN(p) float p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9;
#define HUNDRED(p) TEN(p##0) TEN(p##1) TEN(p##2) TEN(p##3) TEN(p##4) TEN(p##5) TEN(p##6) TEN(p##7) TEN(p##8) TEN(p##9)
struct Surface { HUNDRED(a) HUNDRED(b) HUNDRED(c) Texture2D<float4> albedo; float weights[4]; };
Surface make() {
    Surface s;
    s.albedo = green;
    s.b42 = uv.x;
    for (uint i = 0; i < 4; i++) s.weights[i] = i;
    if (count & 1) return s;
    s.b42 = 2;
    return s;
}
float4 shade(Surface s) { return tap(s.albedo) * s.b42 + s.weights[choice & 3]; }
MAIN { result[id] = shade(make()); }
