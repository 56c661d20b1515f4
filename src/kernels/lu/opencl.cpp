#include "kernels/lu/opencl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <peakline/detail/tuned.hpp>
#include <peakline/error.hpp>
#include <peakline/opencl.hpp>
#include <string>

#include "embedded/lu_small_source.hpp"
#include "embedded/lu_source.hpp"
#include "kernels/opencl/tile.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t panel_columns = 16;
/// The columns whose panels reach the rest of the matrix in one product.
constexpr std::size_t block_columns = 128;
constexpr std::size_t most_in_registers = 32;
constexpr std::size_t small_group = 64;

/// The kernels for one type and order on one stream.
class LuProgram {
 public:
  LuProgram(Stream& stream, ElementType type, std::size_t n, const LuShape& shape)
      : stream_(&stream), shape_(shape) {
    const DeviceInfo& info = stream.device().info();
    const bool is_f64 = type == ElementType::f64;
    if (is_f64 && !info.has_f64) {
      throw Unsupported(fmt::format("{} has no f64", info.id));
    }
    auto* const device =
        query_cl<cl_device_id>(clGetCommandQueueInfo, OpenClStream::of(stream).queue(),
                               cl_command_queue_info{CL_QUEUE_DEVICE});
    const auto most_items = query_cl<std::size_t>(clGetDeviceInfo, device,
                                                  cl_device_info{CL_DEVICE_MAX_WORK_GROUP_SIZE});
    while (shape_.panel_group > std::min(most_items, std::max<std::size_t>(n, 64))) {
      shape_.panel_group /= 4;
    }
    options_ = fmt::format(
        "-DT={0} -DVECTOR={0}{1} -DLOAD_VECTOR=vload{1} -DSTORE_VECTOR=vstore{1} "
        "-DLEAST_NORMAL={2} -DSERIAL={3:d} -DPANEL={4} -DBLOCK={5} -DPANEL_GROUP={6} "
        "-DROWS_GROUP={7} -DPRODUCT_GROUP={8} -DSOLVE_GROUP={9} -DTILE_ROWS={10} "
        "-DTILE_COLUMNS={11}",
        opencl_name(type), is_f64 ? 8 : 16, is_f64 ? "DBL_MIN" : "FLT_MIN", shape.is_serial(),
        panel_columns, block_columns, shape_.panel_group, shape_.rows_group, shape_.product_group,
        shape_.solve_group, shape_.tile_rows, shape_.tile_columns);
    // Without it, a multiplier in f32 can be a little over 1.
    if ((query_cl<cl_device_fp_config>(clGetDeviceInfo, device,
                                       cl_device_info{CL_DEVICE_SINGLE_FP_CONFIG}) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
      options_ += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
  }

  [[nodiscard]] const LuShape& shape() const { return shape_; }

  [[nodiscard]] opencl::Kernel kernel(const char* name) const {
    return {stream_->device(), embedded::lu_source, name, options_};
  }

  [[nodiscard]] opencl::Kernel small_kernel(std::size_t rows) const {
    return {stream_->device(), embedded::lu_small_source, "factor_small",
            fmt::format("{} -DSMALL={} -DSMALL_GROUP={}", options_, rows, small_group)};
  }

 private:
  Stream* stream_;
  LuShape shape_;
  std::string options_;
};

/// Rows or columns from `first` up to `last`.
struct Between {
  std::size_t first;
  std::size_t last;
};

const LuShape& own_lu_shape(const Stream& stream) {
  return stream.device().info().is_cpu ? cpu_lu_shape : gpu_lu_shape;
}

std::uint32_t as_uint(std::size_t index) { return static_cast<std::uint32_t>(index); }

/// Takes solved rows out of other rows, in the matrices themselves or in their right sides.
template <class T>
struct Eliminator {
  LuShape shape;
  opencl::Kernel product;
  Span<const T> factors;
  Matrices matrices;
  Span<T> targets;
  RightSides targets_shape;

  void operator()(Stream& stream, Between solved, Between rows, Between columns) const {
    const std::size_t height = rows.last - rows.first;
    const std::size_t width = columns.last - columns.first;
    const std::size_t tiles =
        divide_up(height, shape.tile_rows) * divide_up(width, shape.tile_columns);
    product.launch(stream, {.groups = matrices.batch * tiles, .group_size = shape.product_group},
                   factors, matrices.leading, as_uint(matrices.n), targets, targets_shape.leading,
                   targets_shape.count, as_uint(solved.first), as_uint(solved.last - solved.first),
                   as_uint(rows.first), as_uint(height), columns.first, width);
  }
};

template <class T>
void factor_with_opencl(Stream& stream, const LuCall& call, const LuShape& largest) {
  const auto [n, leading, batch] = call.shape;
  const Span<T> matrices(call.matrices);
  const Span<std::int32_t> pivots(call.pivots);
  const Span<std::int32_t> info(call.info);
  const LuProgram program(stream, call.type, n, largest);
  if (n <= most_in_registers && !largest.is_serial()) {
    const std::size_t rows = std::max<std::size_t>(std::bit_ceil(n), 8);
    program.small_kernel(rows).launch(
        stream, {.groups = divide_up(batch * rows, small_group), .group_size = small_group},
        matrices, leading, as_uint(n), pivots, info, batch);
    return;
  }
  const LuShape& shape = program.shape();
  const opencl::Kernel factor_panel = program.kernel("factor_panel");
  const opencl::Kernel apply_panel = program.kernel("apply_panel");
  const Eliminator<T> eliminate{shape,    program.kernel("subtract_product"), matrices, call.shape,
                                matrices, {.count = n, .leading = leading}};
  for (std::size_t block = 0; block < n; block += block_columns) {
    const std::size_t block_end = std::min(block + block_columns, n);
    for (std::size_t first = block; first < block_end; first += panel_columns) {
      const std::size_t last = std::min(first + panel_columns, n);
      factor_panel.launch(stream, {.groups = batch, .group_size = shape.panel_group}, matrices,
                          leading, as_uint(n), pivots, info, as_uint(first));
      const std::size_t tiles = divide_up(block + n - last, panel_columns);
      apply_panel.launch(stream, {.groups = batch * tiles, .group_size = shape.rows_group},
                         matrices, leading, as_uint(n), pivots, as_uint(first));
      eliminate(stream, {first, last}, {last, n}, {last, block_end});
    }
    eliminate(stream, {block, block_end}, {block_end, n}, {block_end, n});
  }
}

template <class T>
void solve_with_opencl(Stream& stream, const LuSolveCall& call) {
  const std::size_t n = call.shape.n;
  const RightSides& sides_shape = call.sides_shape;
  const Span<const T> factors(call.factors);
  const Span<T> sides(call.sides);
  const LuProgram program(stream, call.type, n, own_lu_shape(stream));
  const LuShape& shape = program.shape();
  const opencl::Grid grid{
      .groups = divide_up(call.shape.batch * sides_shape.count, shape.solve_group),
      .group_size = shape.solve_group};
  const opencl::Kernel substitute = program.kernel("substitute");
  const Eliminator<T> eliminate{
      shape, program.kernel("subtract_product"), factors, call.shape, sides, sides_shape};
  const auto solve_rows = [&](Between solved, Between others, bool is_upper) {
    substitute.launch(stream, grid, factors, call.shape.leading, as_uint(n), sides,
                      sides_shape.leading, sides_shape.count, call.shape.batch,
                      as_uint(solved.first), as_uint(solved.last - solved.first), int{is_upper});
    eliminate(stream, solved, others, {0, sides_shape.count});
  };
  program.kernel("swap_sides")
      .launch(stream, grid, Span<const std::int32_t>(call.pivots), as_uint(n), sides,
              sides_shape.leading, sides_shape.count, call.shape.batch);
  // Each sweep's ragged rows come last, where they need no product.
  for (std::size_t first = 0; first < n; first += panel_columns) {
    const std::size_t last = std::min(first + panel_columns, n);
    solve_rows({first, last}, {last, n}, false);
  }
  for (std::size_t last = n; last > 0;) {
    const std::size_t first = last - std::min(panel_columns, last);
    solve_rows({first, last}, {0, first}, true);
    last = first;
  }
}

}  // namespace

void lu_opencl(Stream& stream, const LuCall& call, const LuShape& shape) {
  const bool is_f32 = call.type == ElementType::f32;
  (is_f32 ? factor_with_opencl<float> : factor_with_opencl<double>)(stream, call, shape);
}

void lu_opencl(Stream& stream, const LuCall& call) {
  LuShape shape = own_lu_shape(stream);
  if (!shape.is_serial() && call.shape.n > most_in_registers) {
    const Tuned tuned(stream, {"lu", size_of(call.type), call.shape.n, call.shape.batch});
    shape.rows_group = tuned.pick("rows_group", gpu_lu_shape.rows_group, {64, 128, 256});
  }
  lu_opencl(stream, call, shape);
}

void lu_solve_opencl(Stream& stream, const LuSolveCall& call) {
  const bool is_f32 = call.type == ElementType::f32;
  (is_f32 ? solve_with_opencl<float> : solve_with_opencl<double>)(stream, call);
}

}  // namespace peakline::detail
