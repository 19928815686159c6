#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { int value; Node next; };
layout(push_constant) uniform List { Node head; };

void main()
{
    int sum = 0;
    for (Node node = head; uvec2(node) != uvec2(0); node = node.next) {
        sum += node.value;
        node.value = sum;
    }
}
