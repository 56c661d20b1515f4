#include <cstdint>
#include <limits>
#include <peakline/detail/tuned.hpp>

#include "kernels/element.hpp"
#include "kernels/lu/cuda.hpp"
#include "kernels/lu/cuda/batch/whole.hpp"
#include "kernels/lu/cuda/factorisation.cuh"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace lu_kernels {
namespace {

template <class T>
View<T> view_of(const Bytes& bytes, std::size_t leading, std::size_t columns) {
  return {Span<T>(bytes).data(), leading, leading * columns};
}

template <class T>
void factor(CudaStream& stream, const LuCall& call, const CudaLuShape& shape) {
  const auto n = static_cast<unsigned>(call.shape.n);
  const Panel<T> whole{.view = view_of<T>(call.matrices, call.shape.leading, n),
                       .pivots = Span<std::int32_t>(call.pivots).data(),
                       .info = Span<std::int32_t>(call.info).data(),
                       .batch = call.shape.batch,
                       .n = n,
                       .origin = 0,
                       .columns = n};
  Factorisation<T>(stream, whole, shape).run();
}

/// Band by band: the swaps, then forwards through L, then backwards through U.
template <class T>
void solve(const CudaStream& stream, const LuSolveCall& call) {
  if (call.sides_shape.count > std::numeric_limits<std::int32_t>::max()) {
    throw Unsupported("lu_solve: on CUDA a matrix has fewer than 2^31 right sides; split them");
  }
  const Chain chain(stream.handle(), stream.traits());
  const std::size_t batch = call.shape.batch;
  const auto n = static_cast<unsigned>(call.shape.n);
  const Columns sides{0, static_cast<unsigned>(call.sides_shape.count)};
  const View<const T> factors = view_of<const T>(call.factors, call.shape.leading, n);
  const View<T> x = view_of<T>(call.sides, call.sides_shape.leading, sides.count);
  const auto band_at = [&](unsigned origin) {
    return Band<T>{.target = x,
                   .factors = factors,
                   .pivots = nullptr,
                   .n = n,
                   .origin = origin,
                   .height = std::min(n - origin, tallest_band),
                   .solved = sides,
                   .swapped = {}};
  };
  const auto take_out = [&](const Band<T>& known, unsigned first_row, unsigned rows) {
    launch_product(chain,
                   Product<T>{.a = factors.from(first_row, known.origin),
                              .b = x.from(known.origin, 0).to_read(),
                              .c = x.from(first_row, 0),
                              .rows = rows,
                              .columns = sides.count,
                              .depth = known.height},
                   batch);
  };

  for (unsigned origin = 0; origin < n; origin += tallest_band) {
    Band<T> band = band_at(origin);
    band.pivots = Span<const std::int32_t>(call.pivots).data();
    std::swap(band.solved, band.swapped);
    launch_band<Triangle::unit_lower>(chain, band, batch);
  }
  for (unsigned origin = 0; origin < n; origin += tallest_band) {
    const Band<T> band = band_at(origin);
    launch_band<Triangle::unit_lower>(chain, band, batch);
    take_out(band, origin + band.height, n - origin - band.height);
  }
  for (auto index = static_cast<unsigned>(divide_up(n, tallest_band)); index-- > 0;) {
    const Band<T> band = band_at(index * tallest_band);
    launch_band<Triangle::upper>(chain, band, batch);
    take_out(band, 0, band.origin);
  }
}

}  // namespace
}  // namespace lu_kernels

void lu_cuda(Stream& stream, const LuCall& call, const CudaLuShape& shape) {
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  const auto factor =
      call.type == ElementType::f64 ? lu_kernels::factor<double> : lu_kernels::factor<float>;
  factor(cuda, call, shape);
}

void lu_cuda(Stream& stream, const LuCall& call) {
  if (try_lu_whole_cuda(stream, call)) {
    return;
  }
  CudaLuShape shape;
  if (call.shape.n > shape.relay_rows) {
    const Tuned tuned(stream, {"lu", size_of(call.type), call.shape.n, call.shape.batch});
    shape.early_columns = tuned.pick("early_columns", shape.early_columns, {0, 512, 1024, 2048});
  }
  lu_cuda(stream, call, shape);
}

void lu_solve_cuda(Stream& stream, const LuSolveCall& call) {
  const CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  const auto solve =
      call.type == ElementType::f64 ? lu_kernels::solve<double> : lu_kernels::solve<float>;
  solve(cuda, call);
}

}  // namespace peakline::detail
