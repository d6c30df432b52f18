// -T cs_6_6 -fspv-target-env=vulkan1.3 -fspv-debug=vulkan-with-source
#include "methods.hlsl"
