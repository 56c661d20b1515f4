// The host defines GROUP_SIZE, a power of two.

// Into a CPU's second cache.
#if GROUP_SIZE == 1 && defined(__clang__)
#define PREFETCH(place) __builtin_prefetch((const void*)(size_t)(place), 0, 2)
#else
#define PREFETCH(place)
#endif

// All of a group's items call it, and the first writes the sum of their totals to `sums[group]`.
void write_group_sum(uint total, local uint* partial, global uint* sums) {
  const uint item = get_local_id(0);
  for (uint active = GROUP_SIZE / 2; active > 0; active /= 2) {
    if (item >= active && item < 2 * active) {
      partial[item] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active) {
      total += partial[item + active];
    }
  }
  if (item == 0) {
    sums[get_group_id(0)] = total;
  }
}
