// Radix selection. The k-th best (rank, index) of each row is found eight bits at a time, and all
// up to it are written out. Each work group takes one stretch of one row.

typedef struct {
  ulong rank;   // the bound on the winners; bits that are not yet decided are ones
  uint index;   // and on those that tie with it
  uint wanted;  // of the elements that match the decided bits; 0 once all of them win
  uint written;
  uint unused;
  uint counts[BUCKETS];
} Search;

typedef struct {
  uint row, first, length;
} Stretch;

Stretch own_stretch(uint row_length, uint stretch) {
  const uint parts = (row_length - 1) / stretch + 1;
  const uint first = (uint)(get_group_id(0) % parts) * stretch;
  const Stretch own = {(uint)(get_group_id(0) / parts), first, min(row_length - first, stretch)};
  return own;
}

kernel void start_searches(global Search* searches, ulong searches_first, uint k, uint last_index) {
  global Search* search = searches + searches_first + get_group_id(0);
  for (uint digit = get_local_id(0); digit < BUCKETS; digit += get_local_size(0)) {
    search->counts[digit] = 0;
  }
  if (get_local_id(0) == 0) {
    search->rank = (KEY)(~(KEY)0);
    search->index = ~0U >> clz(last_index | 1) / 8 * 8;  // as many digits as an index has
    search->wanted = k;
    search->written = 0;
  }
}

// Counts the next digit of the elements that match the decided bits. A stretch with nothing up to
// the bound loses its `is_live` flag, and is never read again.
GROUP_KERNEL void count_matches(global const KEY* keys, ulong keys_first, uint row_length,
                                uint stretch, global Search* searches, ulong searches_first,
                                global uint* is_live, ulong is_live_first, uint of_index,
                                uint shift, CODE_PARAMETERS) {
  local uint counts[BUCKETS];
  local uint has_contender;
  const KeyCode code = CODE_ARGUMENTS;
  const Stretch own = own_stretch(row_length, stretch);
  global Search* search = searches + searches_first + own.row;
  is_live += is_live_first + get_group_id(0);
  const bool is_first_pass = !of_index && shift == KEY_BITS - 8;
  const bool reads = search->wanted != 0 && (is_first_pass || *is_live);
  const KEY bound = (KEY)search->rank;
  const KEY decided = of_index ? search->index : bound;
  keys += keys_first + (ulong)own.row * row_length + own.first;
  clear_counts(counts);
  if (get_local_id(0) == 0) {
    has_contender = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  bool saw_contender = false;
  const uint length = reads ? own.length : 0;
#pragma unroll 4
  for (uint at = get_local_id(0); at < length; at += GROUP_SIZE) {
    const KEY rank = code_of(code, true, keys[at]);
    const KEY searched = of_index ? own.first + at : rank;
    saw_contender |= rank < bound || (rank == bound && searched <= decided);
    if ((!of_index || rank == bound) && (searched ^ decided) >> shift < BUCKETS) {
      count_one(&counts[(uint)(searched >> shift) % BUCKETS]);
    }
  }
  if (saw_contender) {
    count_one(&has_contender);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint digit = get_local_id(0); digit < BUCKETS; digit += GROUP_SIZE) {
    if (counts[digit] != 0) {
      atomic_add(&search->counts[digit], counts[digit]);
    }
  }
  if (reads && get_local_id(0) == 0) {
    *is_live = has_contender;
  }
}

// A work group a row.
GROUP_KERNEL void decide_digit(global Search* searches, ulong searches_first, uint of_index,
                               uint shift) {
  local uint counts[BUCKETS];
  global Search* search = searches + searches_first + get_group_id(0);
  for (uint digit = get_local_id(0); digit < BUCKETS; digit += GROUP_SIZE) {
    counts[digit] = search->counts[digit];
    search->counts[digit] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && search->wanted != 0) {
    uint wanted = search->wanted;
    uint digit = 0;
    for (; digit < BUCKETS - 1 && counts[digit] < wanted; ++digit) {
      wanted -= counts[digit];
    }
    search->wanted = counts[digit] == wanted ? 0 : wanted;
    if (of_index) {
      search->index -= (BUCKETS - 1 - digit) << shift;
    } else {
      search->rank -= (ulong)(BUCKETS - 1 - digit) << shift;
    }
  }
}

GROUP_KERNEL void write_winners(global const KEY* keys, ulong keys_first, uint row_length,
                                uint stretch, global Search* searches, ulong searches_first,
                                global const uint* is_live, ulong is_live_first, uint k,
                                global KEY* values, ulong values_first, global ulong* indices,
                                ulong indices_first, CODE_PARAMETERS) {
  const KeyCode code = CODE_ARGUMENTS;
  const Stretch own = own_stretch(row_length, stretch);
  global Search* search = searches + searches_first + own.row;
  const KEY bound = (KEY)search->rank;
  const uint last_tie = search->index;
  const uint length = is_live[is_live_first + get_group_id(0)] ? own.length : 0;
  keys += keys_first + (ulong)own.row * row_length + own.first;
#pragma unroll 4
  for (uint at = get_local_id(0); at < length; at += GROUP_SIZE) {
    const KEY key = keys[at];
    const KEY rank = code_of(code, true, key);
    if (rank < bound || (rank == bound && own.first + at <= last_tie)) {
      const ulong to = (ulong)own.row * k + atomic_inc(&search->written);
      values[values_first + to] = key;
      indices[indices_first + to] = own.first + at;
    }
  }
}

// Merges each row's sorted runs in twos: an element finds its place in the other run by bisection.
kernel void merge_runs(global const KEY* values, ulong values_first, global const ulong* indices,
                       ulong indices_first, global KEY* values_out, ulong values_out_first,
                       global ulong* indices_out, ulong indices_out_first, ulong count, ulong k,
                       ulong run, CODE_PARAMETERS) {
  if (get_global_id(0) >= count) {
    return;
  }
  const KeyCode code = CODE_ARGUMENTS;
  const ulong at = get_global_id(0) % k;
  const ulong row_start = get_global_id(0) - at;
  values += values_first + row_start;
  indices += indices_first + row_start;
  const KEY rank = code_of(code, true, values[at]);
  const ulong index = indices[at];
  const ulong other = min((at & ~(run - 1)) ^ run, k);
  ulong low = other;
  for (ulong high = min(other + run, k); low < high;) {
    const ulong middle = (low + high) / 2;
    const KEY its_rank = code_of(code, true, values[middle]);
    if (its_rank < rank || (its_rank == rank && indices[middle] < index)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const ulong to = row_start + (at & ~run) + (low - other);
  values_out[values_out_first + to] = values[at];
  indices_out[indices_out_first + to] = index;
}
