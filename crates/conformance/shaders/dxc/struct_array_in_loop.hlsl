// -T cs_6_0 -E main
// An array of structs of resources must be split, so the loop must be unrolled.
struct M{Texture2D t; SamplerState s;}; M m[4]; RWStructuredBuffer<float4> O; float4 f(M a){return a.t.SampleLevel(a.s,0,0);}
[numthreads(4,1,1)] void main(uint i:SV_GroupIndex){ float4 r=0; [unroll]for(int k=0;k<4;k++) r+=f(m[k]); O[i]=r;}
