#version 450

layout(constant_id = 0) const int COUNT = 1;
layout(location = 0) in float terms[COUNT];
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(0, 0, 0, 1);
    for (int i = 0; i < terms.length(); i++)
        color.g += terms[i];
}
