#version 450
// Input arrays that are read in part, whole and not at all.
layout(location = 0) in vec4 partly[4];
layout(location = 4) in vec4 anywhere[2];
layout(location = 6) in vec4 unread[2];

void main() { gl_Position = partly[1] + anywhere[gl_VertexIndex & 1]; }
