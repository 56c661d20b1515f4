#pragma once

#include <cstddef>
#include <peakline/lu.hpp>

namespace peakline::detail {

// Checked arguments. No size is 0, each `leading` is at least `n`, and `n` and `leading` fit an
// int.

struct LuCall {
  ElementType type;
  Bytes matrices;
  Matrices shape;
  Bytes pivots;
  Bytes info;
};

/// The pivots are the caller's, and may be out of range: such an entry swaps nothing.
struct LuSolveCall {
  ElementType type;
  Bytes factors;
  Matrices shape;
  Bytes pivots;
  Bytes sides;
  RightSides sides_shape;
};

void lu_cpu(Stream& stream, const LuCall& call);
void lu_cuda(Stream& stream, const LuCall& call);
void lu_opencl(Stream& stream, const LuCall& call);

void lu_solve_cpu(Stream& stream, const LuSolveCall& call);
void lu_solve_cuda(Stream& stream, const LuSolveCall& call);
void lu_solve_opencl(Stream& stream, const LuSolveCall& call);

}  // namespace peakline::detail
