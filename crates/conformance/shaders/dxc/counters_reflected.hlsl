// -T cs_6_0 -fspv-reflect -fspv-debug=vulkan
#include "counters.hlsl"
