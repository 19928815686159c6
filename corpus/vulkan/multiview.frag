#version 450
#extension GL_EXT_multiview : require

layout(location = 0) in float view;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(view, 1 - gl_ViewIndex, 0, 1);
}
