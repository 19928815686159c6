#version 450

layout(input_attachment_index = 1, binding = 0) uniform subpassInput earlier[1];
layout(location = 0) out vec4 color;

vec4 swapped(subpassInput source) { return subpassLoad(source).bgra; }

void main()
{
    color = swapped(earlier[0]);
}
