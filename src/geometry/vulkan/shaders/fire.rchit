#version 460
#extension GL_GOOGLE_include_directive : require

// The nearest of the device's own triangles.

#include "batch.glsl"

layout(location = 0) rayPayloadInEXT Payload best;

void main() {
  best.reach = gl_HitTEXT;
  best.facet = THIS_FACET;
}
