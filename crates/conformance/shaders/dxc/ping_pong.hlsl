#include "common.hlsli"
RWTexture2D<float> ping, pong;
void blur(RWTexture2D<float> from, RWTexture2D<float> to, uint x) { to[uint2(x, 0)] = from[uint2(x, 0)] * 0.5 + 1; }
MAIN {
    RWTexture2D<float> from = ping, to = pong;
    [unroll] for (int i = 0; i < 3; i++) {
        blur(from, to, id);
        RWTexture2D<float> spare = from;
        from = to;
        to = spare;
    }
}
