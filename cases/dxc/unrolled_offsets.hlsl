// -T cs_6_0 -fspv-target-env=vulkan1.2
Texture2D<float4> a; SamplerState s; RWStructuredBuffer<float4> o;
[numthreads(1,1,1)] void main(){ float4 r=0; [unroll] for(int y=-1;y<=1;y++) [unroll] for(int x=-1;x<=1;x++) r+=a.SampleLevel(s,o[1].xy,0,int2(x,y)); o[0]=r; }
