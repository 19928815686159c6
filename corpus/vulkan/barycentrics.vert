#version 450

layout(location = 0) in vec4 position;
layout(location = 0) out float number;

void main()
{
    gl_Position = position;
    number = 0.25 * float(gl_VertexIndex + 1);
}
