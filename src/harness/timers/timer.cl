// `filler` is all zero, so a clean flush never stores; the compiler cannot know that.
kernel void flush_cache(global uint4* filler, ulong first, int dirty) {
  const uint4 bits = filler[first + get_global_id(0)];
  if (dirty || (bits.x | bits.y | bits.z | bits.w) != 0) {
    filler[first + get_global_id(0)] = bits + bits;
  }
}

// A chain of dependent steps on zero; the store only keeps it from being removed.
kernel void delay(global uint4* filler, ulong first, uint steps) {
  uint value = filler[first].x;
  for (uint step = 0; step < steps; ++step) {
    value = value * value + value;
  }
  filler[first].x = value;
}
