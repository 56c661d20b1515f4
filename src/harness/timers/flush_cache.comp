#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 128) in;
layout(buffer_reference, std430) buffer Filler { uvec4 at[]; };
layout(push_constant) uniform Arguments {
  Filler filler;
  uint64_t bytes;
  uint is_dirty;
};

// The filler is all zero, so a clean flush never stores; the compiler cannot know that.
void main() {
  const uint count = uint(bytes / 16);
  for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    const uvec4 bits = filler.at[i];
    if (is_dirty != 0 || bits != uvec4(0)) {
      filler.at[i] = bits + bits;
    }
  }
}
