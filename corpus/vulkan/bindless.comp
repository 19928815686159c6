#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 3) in;
layout(binding = 0) buffer Results { int r[]; };
layout(set = 1, binding = 0) readonly buffer Sources { int value; } sources[];
layout(set = 2, binding = 0) uniform texture2D textures[];

void main()
{
    nonuniformEXT uint i = gl_LocalInvocationIndex;
    r[i] = sources[nonuniformEXT(2 - i)].value + 100 * textureSize(textures[i], 0).x;
}
