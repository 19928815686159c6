#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform utextureBuffer source;
layout(binding = 1, r32ui) uniform writeonly uimageBuffer target;

void main()
{
    uvec4 texel = texelFetch(source, textureSize(source) - 1);
    imageStore(target, 1, uvec4(texel.r + texel.g + texel.b + texel.a));
}
