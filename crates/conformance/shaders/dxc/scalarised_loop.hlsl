#include "common.hlsli"
float4 scalarised(uint index) {
    Texture2D<float4> t;
    for (;;) {
        uint uniform_index = WaveReadLaneFirst(index);
        if (uniform_index == index) { t = layers[NonUniformResourceIndex(uniform_index)]; break; }
    }
    return tap(t);
}
MAIN { result[id] = scalarised(id & 3); }
