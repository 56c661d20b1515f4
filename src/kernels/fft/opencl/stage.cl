// One stage of Stockham's algorithm on transforms of TOTAL points, whose earlier stages have made
// transforms of DONE points. Each is a matrix of ROWS rows. A work group transforms WIDTH columns,
// by passes of the same algorithm in local memory. A short transform is one stage of one column.
//
// Bluestein's algorithm pads SIGNAL points to TOTAL. The stage that ends its first transform also
// begins its second, so what it writes has DONE_OUT = 1; in any other, DONE_OUT is DONE.
//
// The host also defines CHIRPS_INPUT and CHIRPS_OUTPUT, GROUP_SIZE, HELD (the most points in a work
// item), SKEW, TWIST_RUN and PASSES.

#define COLUMNS (TOTAL / ROWS)
#define TILE (ROWS * WIDTH)

// Where a pass reads or writes. FILTERED is local memory, between Bluestein's two transforms.
enum { GLOBAL, LOCAL, FILTERED };

typedef struct {
  const global Complex* input;
  global Complex* output;
  const global Complex* twiddles;  // those of the pass after `done` points start at done - 1
  const global Complex* twists;    // root^(row column): for whole runs of columns, then within one
  const global Complex* chirp;     // then its spectrum
  uint columns;                    // of the whole batch
  Real input_sign;                 // of the imaginary parts: an inverse conjugates at both ends
  Real output_sign;
} Job;

INLINE Complex filtered(const Job* job, Complex value, uint batch_column, uint row) {
  return conjugate(times(value, job->chirp[SIGNAL + row * COLUMNS + batch_column % COLUMNS]));
}

INLINE Complex load(const Job* job, uint batch_column, uint row) {
  const uint transform = batch_column / COLUMNS;
  const uint column = batch_column % COLUMNS;
  const uint index = row * COLUMNS + column;
  if (DONE > 1) {
    const uint runs = (DONE + TWIST_RUN - 1) / TWIST_RUN;
    const global Complex* twists = job->twists + row * (runs + TWIST_RUN);
    const uint bin = column % DONE;
    return times(job->input[transform * TOTAL + index],
                 times(twists[bin / TWIST_RUN], twists[runs + bin % TWIST_RUN]));
  }
  const uint within = CHIRPS_INPUT ? min(index, SIGNAL - 1) : index;
  Complex value = job->input[transform * (CHIRPS_INPUT ? SIGNAL : TOTAL) + within];
  value.y *= job->input_sign;
  if (CHIRPS_INPUT) {
    value = index < SIGNAL ? times(value, job->chirp[within]) : (Complex)(0);
  }
  return value;
}

INLINE void store(const Job* job, uint batch_column, uint row, Complex value) {
  const uint transform = batch_column / COLUMNS;
  const uint column = batch_column % COLUMNS;
  const uint index = (column / DONE_OUT * ROWS + row) * DONE_OUT + column % DONE_OUT;
  if (CHIRPS_OUTPUT) {
    if (index >= SIGNAL) {
      return;
    }
    value = times(conjugate(value), job->chirp[index]);
  }
  value.y *= job->output_sign;
  job->output[transform * (CHIRPS_OUTPUT ? SIGNAL : TOTAL) + index] = value;
}

// The place in local memory of row + step. A gap after every SKEW points spreads the banks.
INLINE uint place(uint column, uint row, const uint step) {
  const uint start = COLUMNS > 1 ? row * WIDTH + column : column * ROWS + row;
  const uint offset = COLUMNS > 1 ? step * WIDTH : step;
  if (offset % SKEW == 0) {  // so that the compiler sees a constant distance
    return start + start / SKEW + (offset + offset / SKEW);
  }
  return start + offset + (start + offset) / SKEW;
}

INLINE void pass(const Job* job, local Complex* tile, const uint radix, const uint done,
                 const int from, const int to) {
  const uint span = ROWS / radix;
  const uint turns = (span * WIDTH + GROUP_SIZE - 1) / GROUP_SIZE;
  // Neighbouring work items take neighbouring addresses.
  const bool goes_across = to == GLOBAL ? DONE_OUT > 1 : COLUMNS > 1;
  const uint first_column = (uint)get_group_id(0) * WIDTH;
  Complex x[HELD];

#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    const uint index = min((uint)get_local_id(0) + turn * GROUP_SIZE, span * WIDTH - 1);
    const uint column = goes_across ? index % WIDTH : index / span;
    const uint row = goes_across ? index / WIDTH : index % span;
#pragma unroll
    for (uint leg = 0; leg < radix; ++leg) {
      Complex value =
          from == GLOBAL ? load(job, min(first_column + column, job->columns - 1), row + leg * span)
                         : tile[place(column, row, leg * span)];
      if (from == FILTERED) {
        value = filtered(job, value, first_column + column, row + leg * span);
      }
      if (done > 1 && leg > 0) {
        value = times(value, job->twiddles[leg * done - 1 + row % done]);
      }
      x[turn * radix + leg] = value;
    }
  }
  if (from != GLOBAL && to != GLOBAL) {
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    const uint index = (uint)get_local_id(0) + turn * GROUP_SIZE;
    const uint column = goes_across ? index % WIDTH : index / span;
    const uint row = goes_across ? index / WIDTH : index % span;
    const uint first_bin = row / done * done * radix + row % done;
    butterfly(x + turn * radix, radix);
    if (index < span * WIDTH && (to != GLOBAL || first_column + column < job->columns)) {
#pragma unroll
      for (uint leg = 0; leg < radix; ++leg) {
        if (to == GLOBAL) {
          store(job, first_column + column, first_bin + leg * done, x[turn * radix + leg]);
        } else {
          tile[place(column, first_bin, leg * done)] = x[turn * radix + leg];
        }
      }
    }
  }
  if (to != GLOBAL) {
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

#define PASS(radix, done, from, to) pass(&job, tile, radix, done, from, to);

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void stage(
    const global Complex* input, ulong input_start, global Complex* output, ulong output_start,
    const global Complex* restrict tables, ulong tables_start, const global Complex* restrict chirp,
    ulong chirp_start, uint columns, int input_sign, int output_sign) {
  local Complex tile[TILE + TILE / SKEW];
  const Job job = {input + input_start,
                   output + output_start,
                   tables + tables_start,
                   tables + tables_start + ROWS,
                   chirp + chirp_start,
                   columns,
                   input_sign,
                   output_sign};
  PASSES
}
