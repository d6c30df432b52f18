// -T hs_6_0
#include "common.hlsli"
struct Point { float4 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
float edge(Texture2D<float4> t, InputPatch<Point, 3> p, uint i) { return tap(t).x * p[i].position.w; }
Factors constants(InputPatch<Point, 3> p, const OutputPatch<Point, 3> o) {
    Factors f;
    for (uint i = 0; i < 3; i++) f.edges[i] = edge(red, p, i);
    f.inside = o[1].position.x;
    return f;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> p, uint i : SV_OutputControlPointID) { return p[i]; }
