// `filler` is all zero, so a clean flush never stores; the compiler cannot know that.
kernel void flush_cache(global uint4* filler, ulong first, int dirty) {
  const uint4 bits = filler[first + get_global_id(0)];
  if (dirty || (bits.x | bits.y | bits.z | bits.w) != 0) {
    filler[first + get_global_id(0)] = bits + bits;
  }
}
