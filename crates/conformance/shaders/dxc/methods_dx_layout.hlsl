// -T cs_6_6 -fvk-use-dx-layout -fspv-reflect
#include "methods.hlsl"
