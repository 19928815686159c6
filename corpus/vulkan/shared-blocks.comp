#version 450
#extension GL_EXT_shared_memory_block : require

layout(local_size_x = 2) in;
layout(binding = 0) buffer Results { uint r[]; };
shared Floats { float floats[2]; };
shared Words { uint first; uint second; } words;

void main()
{
    uint i = gl_LocalInvocationIndex;
    floats[i] = float(i + 1);
    barrier();
    r[i] = i == 0 ? words.second : words.first;
}
