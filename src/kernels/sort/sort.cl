// One pass of a radix sort by an 8-bit digit. Each work group owns a stretch of the keys, and goes
// through it in tiles of GROUP_SIZE x ITEMS. Between the two kernels the counts are scanned.

#define TILE (GROUP_SIZE * ITEMS)

typedef struct {
  KeyCode code;
  bool ranks;
  uint shift;
} Pass;

uint digit_of(Pass pass, KEY key) {
  return (uint)(code_of(pass.code, pass.ranks, key) >> pass.shift) % BUCKETS;
}

ulong stretch_start(uint stretch) { return (ulong)get_group_id(0) * stretch; }

uint stretch_length(uint stretch, ulong count) {
  return (uint)min(count - stretch_start(stretch), (ulong)stretch);
}

// By digit and then by group, which is the order of the output.
size_t entry_of(uint digit) { return digit * get_num_groups(0) + get_group_id(0); }

GROUP_KERNEL void count_digits(global const KEY* keys, ulong keys_first, ulong count, uint stretch,
                               global uint* table, ulong table_first, uint shift, uint value_size,
                               CODE_PARAMETERS) {
  local uint counts[BUCKETS];
  const Pass pass = {CODE_ARGUMENTS, value_size != 0, shift};
  const uint length = stretch_length(stretch, count);
  keys += keys_first + stretch_start(stretch);
  clear_counts(counts);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint at = get_local_id(0);
  for (; at + (ITEMS - 1) * GROUP_SIZE < length; at += TILE) {
    KEY own[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
      own[i] = keys[at + i * GROUP_SIZE];
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
      count_one(&counts[digit_of(pass, own[i])]);
    }
  }
  for (; at < length; at += GROUP_SIZE) {
    count_one(&counts[digit_of(pass, keys[at])]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = get_local_id(0); digit < BUCKETS; digit += GROUP_SIZE) {
    table[table_first + entry_of(digit)] = counts[digit];
  }
}

#if GROUP_SIZE > 1

// A tag is a key's digit above its place in the tile. Tags are sorted in local memory, four bits at
// a time, and then tell where each key and value goes.
#define TAG_SHIFT 16
#define PADDED_ROW 9  // eight counters, and a gap that keeps work items off each other's banks

uint padded(uint index) { return index + index / 8; }

// The sum of the earlier work items' values. `sums` has 2 * GROUP_SIZE places.
uint sum_before(uint value, local uint* sums, uint* total) {
  const uint self = get_local_id(0);
  local uint* const block_sums = sums + GROUP_SIZE + GROUP_SIZE / 16;
  sums[self + self / 16] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (self < GROUP_SIZE / 16) {
    uint running = 0;
#pragma unroll
    for (uint i = 0; i < 16; ++i) {
      const uint own = sums[self * 17 + i];
      sums[self * 17 + i] = running;
      running += own;
    }
    block_sums[self] = running;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint before = sums[self + self / 16];
  *total = 0;
#pragma unroll
  for (uint block = 0; block < GROUP_SIZE / 16; ++block) {
    before += block < self / 16 ? block_sums[block] : 0;
    *total += block_sums[block];
  }
  return before;
}

// Sorts `tags` stably by four bits. A work item counts its ITEMS (at most 15) neighbouring tags in
// a register. Counter d of each item holds the counts of d and d + 8, so one scan serves both.
void sort_by_nibble(local uint* tags, local uint* counters, uint shift) {
  const uint self = get_local_id(0);
  uint own[ITEMS];
  ulong counts = 0;
#pragma unroll
  for (uint i = 0; i < ITEMS; ++i) {
    const uint tag = tags[self * ITEMS + i] & 0xFFFFFF;
    const uint field = (tag >> shift) % 16 * 4;
    own[i] = tag | (uint)(counts >> field) << 28;  // and its rank among this item's equals
    counts += (ulong)1 << field;
  }
#pragma unroll
  for (uint d = 0; d < 8; ++d) {
    counters[padded(d * GROUP_SIZE + self)] =
        ((uint)counts >> 4 * d) % 16 | ((uint)(counts >> 32) >> 4 * d) % 16 << 16;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint row[8];
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    row[i] = sum;
    sum += counters[self * PADDED_ROW + i];
  }
  uint total;
  sum = sum_before(sum, counters + GROUP_SIZE * PADDED_ROW, &total);
#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    counters[self * PADDED_ROW + i] = row[i] + sum + (total << 16);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < ITEMS; ++i) {
    const uint nibble = own[i] >> shift;
    const uint starts = counters[padded(self) + nibble % 8 * padded(GROUP_SIZE)];
    tags[(starts >> (nibble & 8) * 2) % 65536 + (own[i] >> 28)] = own[i] & 0xFFFFFF;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// For this work item's sorted tags: their places in the tile, and in the output. Advances `next`.
void find_places(local const uint* tags, local uint* next, local uint* offsets, uint* sources,
                 uint* targets) {
  uint run_ends = 0;
#pragma unroll
  for (uint i = 0; i < ITEMS; ++i) {
    const uint at = i * GROUP_SIZE + get_local_id(0);
    sources[i] = tags[at];
    const uint digit = sources[i] >> TAG_SHIFT;
    if (at == 0 || tags[at - 1] >> TAG_SHIFT != digit) {
      offsets[digit] = next[digit] - at;
    }
    run_ends |= (uint)(at + 1 == TILE || tags[at + 1] >> TAG_SHIFT != digit) << i;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < ITEMS; ++i) {
    const uint digit = sources[i] >> TAG_SHIFT;
    targets[i] = offsets[digit] + i * GROUP_SIZE + get_local_id(0);
    if (run_ends >> i & 1) {
      next[digit] = targets[i] + 1;
    }
    sources[i] %= 1 << TAG_SHIFT;
  }
}

// Through local memory, so that both the loads and the stores are of neighbours.
#define DEFINE_MOVE(name, T)                                                                      \
  void name(global const T* from, global T* to, uint length, local T* stage, const uint* sources, \
            const uint* targets) {                                                                \
    T own[ITEMS];                                                                                 \
    _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                                          \
      own[i] = from[min(i * GROUP_SIZE + (uint)get_local_id(0), length - 1)];                     \
    }                                                                                             \
    _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                                          \
      stage[i * GROUP_SIZE + get_local_id(0)] = own[i];                                           \
    }                                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
    _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                                          \
      if (i * GROUP_SIZE + (uint)get_local_id(0) < length) {                                      \
        to[targets[i]] = stage[sources[i]];                                                       \
      }                                                                                           \
    }                                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
  }
DEFINE_MOVE(move_keys, KEY)
DEFINE_MOVE(move_values, VALUE)

#endif

GROUP_KERNEL void scatter(global const KEY* keys, ulong keys_first, global KEY* keys_out,
                          ulong keys_out_first, global const uchar* value_bytes,
                          ulong values_offset, global uchar* value_bytes_out,
                          ulong values_out_offset, ulong count, uint stretch,
                          global const uint* table, ulong table_first, uint shift, uint value_size,
                          CODE_PARAMETERS) {
  local uint next[BUCKETS];
  const Pass pass = {CODE_ARGUMENTS, value_size != 0, shift};
  const uint length = stretch_length(stretch, count);
  const uint self = get_local_id(0);
  keys += keys_first + stretch_start(stretch);
  keys_out += keys_out_first;
  value_bytes += values_offset + stretch_start(stretch) * value_size;
  value_bytes_out += values_out_offset;
  for (uint digit = self; digit < BUCKETS; digit += GROUP_SIZE) {
    next[digit] = table[table_first + entry_of(digit)];
  }
#if GROUP_SIZE == 1
  for (uint at = 0; at < length; ++at) {
    const KEY key = keys[at];
    const size_t to = next[digit_of(pass, key)]++;
    keys_out[to] = key;
    if (value_size == 4) {
      vstore4(vload4(at, value_bytes), to, value_bytes_out);
    } else if (value_size == 8) {
      vstore8(vload8(at, value_bytes), to, value_bytes_out);
    }
  }
#else
  local uint offsets[BUCKETS];
  local union {
    uint tags[TILE + GROUP_SIZE * (PADDED_ROW + 2)];  // and the counters
    KEY keys[TILE];
    VALUE values[TILE];
  } shared;
  for (uint start = 0; start < length; start += TILE) {
    const uint size = min(length - start, (uint)TILE);
    KEY own[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
      own[i] = keys[start + min(i * GROUP_SIZE + self, size - 1)];
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {  // places past the end sort last
      const uint at = i * GROUP_SIZE + self;
      shared.tags[at] = (at < size ? digit_of(pass, own[i]) : BUCKETS - 1) << TAG_SHIFT | at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_by_nibble(shared.tags, shared.tags + TILE, TAG_SHIFT);
    sort_by_nibble(shared.tags, shared.tags + TILE, TAG_SHIFT + 4);
    uint sources[ITEMS];
    uint targets[ITEMS];
    find_places(shared.tags, next, offsets, sources, targets);
    move_keys(keys + start, keys_out, size, shared.keys, sources, targets);
#if HAS_VALUES
    move_values((global const VALUE*)value_bytes + start, (global VALUE*)value_bytes_out, size,
                shared.values, sources, targets);
#endif
  }
#endif
}
