#version 450

layout(constant_id = 0) const int COUNT = 1;
layout(location = 0) in vec4 position;
layout(location = 0) out float terms[COUNT];

void main()
{
    gl_Position = position;
    for (int i = 0; i < COUNT; i++)
        terms[i] = 0.125 * float(i + 1);
}
