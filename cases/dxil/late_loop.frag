#version 460
#extension GL_EXT_terminate_invocation : require
#extension GL_ARB_sparse_texture_clamp : require
// A discarded pixel must get out of the loop, and still serve the sample after it.
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec3 given;
layout(location = 0) out vec4 colour;

void main() {
    float step = abs(given.z);
    if (!(step > 0.01)) terminateInvocation;
    float sum = 0.0;
    while (sum * sum < 4.0) sum += step;
    colour = textureClampARB(image, given.xy, 0.5) + sum;
}
