#include <peakline/error.hpp>

#include "kernels/lu/lu.hpp"

namespace peakline::detail {

void lu_cuda(Stream& /*stream*/, const LuCall& /*call*/) {
  throw Unsupported("lu has no CUDA kernels");
}

void lu_solve_cuda(Stream& /*stream*/, const LuSolveCall& /*call*/) {
  throw Unsupported("lu_solve has no CUDA kernels");
}

}  // namespace peakline::detail
