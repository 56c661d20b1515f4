#version 460
#extension GL_GOOGLE_include_directive : require

// The payload starts as a miss.

#include "batch.glsl"

layout(location = 0) rayPayloadInEXT Payload best;

void main() {}
