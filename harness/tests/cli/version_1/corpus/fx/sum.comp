#version 450
#include "step.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int n; };
void main() { for (int i = 0; i < COUNT; i++) n += STEP; }
