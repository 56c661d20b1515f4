#include "kernels/lu/lu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <peakline/copy.hpp>
#include <peakline/error.hpp>
#include <string_view>

#include "kernels/element.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

/// Pivots are 32-bit, as LAPACK's are.
constexpr std::size_t most_rows = std::numeric_limits<std::int32_t>::max();

std::size_t checked_leading(std::string_view call, std::string_view name, std::size_t leading,
                            std::size_t n) {
  if (std::max(n, leading) > most_rows) {
    throw InvalidArgument(fmt::format("{}: the {} have columns of {} elements; the most is {}",
                                      call, name, std::max(n, leading), most_rows));
  }
  if (leading != 0 && leading < n) {
    throw InvalidArgument(fmt::format("{}: the {} have a leading dimension of {}, but {} rows",
                                      call, name, leading, n));
  }
  return leading == 0 ? n : leading;
}

/// `elements` must hold `columns` columns for each matrix of `shape`.
void require_columns(std::string_view call, std::string_view name, std::size_t elements,
                     const Matrices& shape, std::size_t columns) {
  if (shape.n == 0 || shape.batch == 0 || columns == 0) {
    return;
  }
  // Divisions, because the product of the sizes may overflow.
  const std::size_t room = elements < shape.n ? 0 : (elements - shape.n) / shape.leading + 1;
  if (room / columns < shape.batch) {
    throw InvalidArgument(
        fmt::format("{}: the {} have {} elements, too few for {} of {} x {} with a leading "
                    "dimension of {}",
                    call, name, elements, shape.batch, shape.n, columns, shape.leading));
  }
}

/// Checks what both calls take, and fills in the leading dimension.
Matrices checked_shape(std::string_view call, const Stream& stream, ElementType type,
                       const Bytes& matrices, Matrices shape, const Bytes& pivots) {
  require_on_stream(call, stream, matrices);
  require_on_stream(call, stream, pivots);
  shape.leading = checked_leading(call, "matrices", shape.leading, shape.n);
  require_columns(call, "matrices", matrices.size / size_of(type), shape, shape.n);
  if (const std::size_t count = pivots.size / sizeof(std::int32_t);
      count != shape.n * shape.batch) {
    throw InvalidArgument(fmt::format("{}: `pivots` has {} elements, but n * batch is {}", call,
                                      count, shape.n * shape.batch));
  }
  require_apart(call, "matrices", matrices, "pivots", pivots);
  return shape;
}

}  // namespace

void lu(Stream& stream, ElementType type, const Bytes& matrices, const Matrices& shape,
        const Bytes& pivots, const Bytes& info) {
  const LuCall call{.type = type,
                    .matrices = matrices,
                    .shape = checked_shape("lu", stream, type, matrices, shape, pivots),
                    .pivots = pivots,
                    .info = info};
  require_on_stream("lu", stream, info);
  if (const std::size_t count = info.size / sizeof(std::int32_t); count != shape.batch) {
    throw InvalidArgument(
        fmt::format("lu: `info` has {} elements, but the batch is {}", count, shape.batch));
  }
  require_apart("lu", "matrices", matrices, "info", info);
  require_apart("lu", "pivots", pivots, "info", info);
  if (shape.batch == 0) {
    return;
  }
  const Backend backend = stream.device().backend();
  if (shape.n == 0) {
    fill(stream, info, 0);
  } else if (backend == Backend::cpu) {
    lu_cpu(stream, call);
  } else if (backend == Backend::opencl) {
    lu_opencl(stream, call);
  } else if constexpr (built_with_cuda) {
    lu_cuda(stream, call);
  }
}

void lu_solve(Stream& stream, ElementType type, const Bytes& factors, const Matrices& shape,
              const Bytes& pivots, const Bytes& sides, const RightSides& sides_shape) {
  const LuSolveCall call{.type = type,
                         .factors = factors,
                         .shape = checked_shape("lu_solve", stream, type, factors, shape, pivots),
                         .pivots = pivots,
                         .sides = sides,
                         .sides_shape = {.count = sides_shape.count,
                                         .leading = checked_leading("lu_solve", "right sides",
                                                                    sides_shape.leading, shape.n)}};
  require_on_stream("lu_solve", stream, sides);
  require_columns("lu_solve", "right sides", sides.size / size_of(type),
                  {.n = shape.n, .leading = call.sides_shape.leading, .batch = shape.batch},
                  sides_shape.count);
  require_apart("lu_solve", "matrices", factors, "right sides", sides);
  require_apart("lu_solve", "pivots", pivots, "right sides", sides);
  if (shape.n == 0 || shape.batch == 0 || sides_shape.count == 0) {
    return;
  }
  const Backend backend = stream.device().backend();
  if (backend == Backend::cpu) {
    lu_solve_cpu(stream, call);
  } else if (backend == Backend::opencl) {
    lu_solve_opencl(stream, call);
  } else if constexpr (built_with_cuda) {
    lu_solve_cuda(stream, call);
  }
}

}  // namespace peakline::detail
