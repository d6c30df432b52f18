// -T gs_6_0
#include "common.hlsli"
struct Vertex { float4 position : SV_Position; };
void emit(inout TriangleStream<Vertex> stream, Texture2D<float4> t, Vertex v) { v.position += tap(t); stream.Append(v); }
[maxvertexcount(3)] void main(triangle Vertex v[3], inout TriangleStream<Vertex> stream) {
    for (int i = 0; i < 3; i++) emit(stream, red, v[i]);
    stream.RestartStrip();
}
