#version 450
#extension GL_EXT_fragment_shader_barycentric : require

layout(location = 0) pervertexEXT in float number[];
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(gl_BaryCoordEXT, number[1]);
}
