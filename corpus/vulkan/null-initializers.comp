#version 450
#extension GL_EXT_null_initializer : require

layout(local_size_x = 4) in;
layout(constant_id = 0) const int LENGTH = 2;
layout(binding = 0) buffer Results { int r[]; };
struct Pair { int whole; vec2 real; };
shared int counts[LENGTH] = {};

void main()
{
    Pair pair = {};
    atomicAdd(counts[LENGTH - 1], 1 + pair.whole);
    barrier();
    r[gl_WorkGroupID.x] = counts[LENGTH - 1] + counts[0];
}
