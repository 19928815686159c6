#version 450
#include <term.glsl>

layout(local_size_x = 1) in;
layout(constant_id = 0) const int SCALE = 1;
layout(std430, set = 0, binding = 0) buffer Result { int sum; };

void main() {
    for (int i = 1; i <= TERMS; i++)
        sum += SCALE * term(i);
}
