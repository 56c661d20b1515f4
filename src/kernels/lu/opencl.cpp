#include <peakline/error.hpp>

#include "kernels/lu/lu.hpp"

namespace peakline::detail {

void lu_opencl(Stream& /*stream*/, const LuCall& /*call*/) {
  throw Unsupported("lu has no OpenCL kernels");
}

void lu_solve_opencl(Stream& /*stream*/, const LuSolveCall& /*call*/) {
  throw Unsupported("lu_solve has no OpenCL kernels");
}

}  // namespace peakline::detail
