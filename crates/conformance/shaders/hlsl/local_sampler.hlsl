// A sampler in a local.
#include "common.hlsli"

MAIN {
    SamplerState s = nearest;
    result[id] = small.SampleLevel(s, centre(id), 0);
}
