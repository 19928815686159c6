#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(constant_id = 0) const int8_t BYTE = int8_t(1);
layout(constant_id = 1) const float16_t HALF = 1.0hf;
layout(binding = 0) buffer Results { int r[]; };

void main()
{
    r[0] = BYTE;
    r[1] = float16BitsToInt16(HALF);
}
