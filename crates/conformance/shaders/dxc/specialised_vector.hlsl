#include "common.hlsli"
[[vk::constant_id(0)]] const bool mirrored = false;
MAIN { result[id] = select(mirrored, first[id], second[id]); }
