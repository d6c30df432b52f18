// -T vs_6_0 -E main
// Only a fragment can be discarded.
cbuffer C{float n;} void c(float x){ clip(x);}
float4 main(float4 p:P):SV_Position{ c(p.x); return p;}
