#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 3) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Item { ivec2 pair; bool flag; };
layout(buffer_reference, row_major) buffer Matrices { mat2 m[]; };
layout(push_constant) uniform Roots { Item items; uint64_t matrices; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    Item last = items + 3;
    last -= 1;
    items[i].pair.y = int(last - items[i]);
    (i + items).flag = i == 1;
    atomicAdd(items.pair.x, 1);
    Matrices(matrices).m[i][1] = vec2(i, 7);
}
