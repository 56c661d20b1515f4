// Follows tile.cl; plan.hpp explains the tasks. T is signed or a float, and BITS is its unsigned
// kin.
//
// OpenCL 1.2 has no 64-bit atomics, so `mark` holds the least violating index shifted right.

T reordered(global const T* heap, ulong index, BITS flip) {
  return JOIN(as_, T)((BITS)(JOIN(as_, BITS)(heap[index]) ^ flip));
}

// How far past the first child of `first` this work item's first violation lies, or UINT_MAX.
uint own_violation(global const T* heap, ulong first, uint children, BITS flip) {
  global const T* parents = heap + first;
  global const T* below = heap + 2 * first + 1;
  uint found = UINT_MAX;
#if GROUP_SIZE > 1
#pragma unroll 5
#endif
  for (size_t i = get_local_id(0); i < children / 2; i += GROUP_SIZE) {
    const T parent = reordered(parents, i, flip);
    found = min(found, parent < reordered(below, 2 * i, flip) ? 2 * (uint)i : UINT_MAX);
    found = min(found, parent < reordered(below, 2 * i + 1, flip) ? 2 * (uint)i + 1 : UINT_MAX);
  }
  if (children % 2 == 1 &&
      reordered(parents, children / 2, flip) < reordered(below, children - 1, flip)) {
    found = min(found, children - 1);
  }
  return found;
}

TILE_KERNEL void mark_violations(global const T* input, ulong input_first, ulong count, BITS flip,
                                 ulong span, ulong deep_first, ulong shallow_tasks,
                                 volatile global uint* marks, ulong mark_first, uint shift) {
  volatile global uint* mark = marks + mark_first;
  local uint known;  // one poll a group: every warp's would queue at one address
  if (get_local_id(0) == 0) {
    known = *mark;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong end = min(count, (ulong)known << shift);

  const ulong task = get_group_id(0);
  const bool is_deep = task >= shallow_tasks;
  ulong first = is_deep ? deep_first + (task - shallow_tasks) * span : task * span;
  ulong last = min(first + span, is_deep ? 2 * deep_first + 1 : deep_first);
  for (bool descends = true; descends && 2 * first + 1 < end; descends = is_deep) {
    const ulong child = 2 * first + 1;
    last = 2 * last + 1;
    const uint found = own_violation(input + input_first, first, min(last, end) - child, flip);
    if (found != UINT_MAX) {
      atomic_min(mark, (uint)((child + found) >> shift));
      break;
    }
    first = child;
  }
}

// One work item finds the exact index among the few that the mark allows.
kernel void write_answer(global const T* input, ulong input_first, ulong count, BITS flip,
                         global const uint* marks, ulong mark_first, uint shift, int wants_length,
                         global uchar* output, ulong output_first) {
  global const T* heap = input + input_first;
  ulong child = min(count, max((ulong)marks[mark_first] << shift, (ulong)1));
  while (child < count &&
         !(reordered(heap, (child - 1) / 2, flip) < reordered(heap, child, flip))) {
    ++child;
  }
  if (wants_length) {
    *(global ulong*)(output + output_first) = child;
  } else {
    output[output_first] = child == count;
  }
}
