#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Terms { double a, b, c; };
layout(push_constant) uniform Arguments { Terms terms; };

void main() {
  precise double result = fma(terms.a, terms.b, terms.c);
  terms.c = result;
}
