// One function, called with different textures.
#include "common.hlsli"

float look(Texture2D<float> t, SamplerState s, uint id) { return t.SampleLevel(s, centre(id), 0); }

MAIN { result[id] = look(small, nearest, id) + 2 * look(large, nearest, 3 - id); }
