// A member function of a struct that holds a texture.
#include "common.hlsli"

struct Lookup {
    Texture2D<float> t;
    float at(uint id) { return t.Load(texel(id)); }
};

MAIN {
    Lookup l;
    l.t = small;
    result[id] = l.at(id) + l.at(0);
}
