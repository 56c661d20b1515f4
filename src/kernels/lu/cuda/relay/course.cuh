#pragma once

// In a relay each block holds a few columns from top to bottom. It follows the steps that the
// blocks on its left take, and then takes its own. So a search for a pivot stays inside one block,
// and the whole factorisation is one kernel, in which a block waits only for earlier ones.
//
// Rows are not exchanged during a lap of steps: each stays in its slot. At the end of the lap they
// move to their positions, and the pivots' rows leave.

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels::relay {

inline constexpr unsigned threads = 256;
inline constexpr unsigned own_columns = 8;
inline constexpr unsigned lap_steps = threads;

/// A layer has a row for each thread.
inline constexpr unsigned most_layers = 8;
inline constexpr unsigned most_rows = most_layers * threads;

// A block blanks its columns when it starts, and posts each column of L over the blanks. A reader
// can then tell what has arrived, and the writer need not wait at a fence. A blank is a signalling
// NaN, which no arithmetic gives.

inline constexpr int blank_float = 0x7F800001;
inline constexpr int blank_double = 0x7FF00001;  ///< its high word

__device__ inline void blank(float* address) { *address = __int_as_float(blank_float); }
__device__ inline void blank(double* address) { *address = __hiloint2double(blank_double, 0); }

__device__ inline bool is_blank(float value) { return __float_as_int(value) == blank_float; }
__device__ inline bool is_blank(double value) { return __double2hiint(value) == blank_double; }

}  // namespace peakline::detail::lu_kernels::relay
