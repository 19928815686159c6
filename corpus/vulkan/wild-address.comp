#version 450
#extension GL_EXT_buffer_reference : require

layout(buffer_reference) buffer Words { int words[]; };
layout(push_constant) uniform Roots { Words data; int far; };

void main()
{
    data.words[far] = 5;
    data.words[0] = data.words[far] + 1;
}
