#version 450
#extension GL_EXT_scalar_block_layout : require

struct Padded { double wide; float narrow; };
layout(scalar, binding = 0) buffer Tight {
    float a;
    vec3 b;
    vec3 c[2];
    mat2x3 d;
    Padded e[2];
    float f;
};
layout(std430, binding = 1) uniform Inputs { float given[2]; };

void main()
{
    b = vec3(1, 2, given[1]);
    c[1] = vec3(4, 5, 6);
    d[1] = vec3(7, 8, 9);
    e[1].narrow = 10.0;
    f = 11.0;
}
