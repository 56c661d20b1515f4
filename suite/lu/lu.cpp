#include "lu/lu.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "lu/residual.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

/// Uniform between -1 and 1, so nearly every step swaps rows. It is never 0.
template <class T>
T matrix_entry(std::size_t index) {
  constexpr int digits = std::numeric_limits<T>::digits;
  const std::int64_t odd = (static_cast<std::int64_t>(random_bits(index)) >> (63 - digits)) | 1;
  return static_cast<T>(odd) / static_cast<T>(std::int64_t{1} << digits);
}

Matrices lu_shape(const Case& setup) {
  const std::size_t n = setup.size("n");
  const std::size_t batch = setup.size("batch");
  constexpr std::size_t largest_swept_in_batches = 256;
  if (setup.effort() == Effort::full && batch > 1 && n > largest_swept_in_batches) {
    throw Unsupported("a full run has no batches of n over 256; name this case without --full");
  }
  if (batch > std::numeric_limits<std::size_t>::max() / (n * n)) {
    throw OutOfMemory("the matrices have more than 2^64 elements");
  }
  return {.n = n, .leading = n, .batch = batch};
}

std::vector<Value> default_orders(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::quick) {
    return {256};
  }
  if (effort == Effort::normal) {
    return device.is_cpu ? std::vector<Value>{1024} : std::vector<Value>{1024, 4096};
  }
  std::vector<Value> orders;
  for (std::int64_t n = 8; n <= (device.is_cpu ? 4096 : 16384); n *= 2) {
    orders.emplace_back(n);
  }
  return orders;
}

/// Loading the peers' libraries alone would take much of a quick run.
CaseList brief_lu_cases(const DeviceInfo& /*device*/, Effort effort) {
  return effort == Effort::quick ? CaseList{} : CaseList{{"f64"}};
}

}  // namespace

template <class T>
Lu<T>::Lu(Case& setup)
    : shape(lu_shape(setup)),
      original(setup.input<T>(shape.n * shape.n * shape.batch,
                              [](std::size_t index) { return matrix_entry<T>(index); })),
      matrices(setup.scratch<T>(original.size())),
      pivots(setup.output<std::int32_t>(shape.n * shape.batch)),
      info(setup.output<std::int32_t>(shape.batch)),
      setup_(&setup) {
  setup.restore_with([this](Stream& stream) {
    copy(stream, original, matrices);
    wide_pivots = {};
  });
}

template <class T>
Work Lu<T>::work() const {
  const auto n = static_cast<double>(shape.n);
  const double flops = 2 * n * n * n / 3 * static_cast<double>(shape.batch);
  const auto bytes = static_cast<double>(matrices.size_bytes());
  return {.amount = flops,
          .bytes_read = bytes,
          .bytes_written = bytes + static_cast<double>(pivots.size_bytes() + info.size_bytes()),
          .flops = flops,
          .flop_type = detail::type_name<T>(),
          .suits_matrix_units = true};
}

template <class T>
Mismatch Lu<T>::check(Stream& stream) const {
  std::vector<std::int32_t> found_pivots = download(stream, pivots);
  if (!wide_pivots.empty()) {
    std::ranges::transform(download(stream, wide_pivots), found_pivots.begin(), [](auto pivot) {
      return std::in_range<std::int32_t>(pivot) ? static_cast<std::int32_t>(pivot) : 0;
    });
  }
  const std::vector<std::int32_t> found_info = download(stream, info);
  const LuVerdict verdict = judge_lu<T>(
      stream, {.factors = matrices, .shape = shape, .pivots = found_pivots, .info = found_info},
      [](std::size_t column, std::span<T> values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
          values[i] = matrix_entry<T>(column * values.size() + i);
        }
      });
  if (!verdict.mismatch) {
    setup_->counter("residual", verdict.residual);
  }
  return verdict.mismatch;
}

void register_lu(Registry& registry) {
  constexpr double most = std::numeric_limits<std::int32_t>::max();
  registry.benchmark<Lu>("lu", LuTypes{})
      .summary("Square matrices factored in place, with partial pivoting")
      .counts("a flop, of 2n^3/3 a matrix", "FLOP/s")
      .tunes_library("n", {Backend::cuda, Backend::opencl})
      .brief_cases(brief_lu_cases)
      .axis(Axis::integers("n").within(1, most).defaults(default_orders))
      .axis(Axis::integers("batch", {1}).within(1, most).defaults(Effort::full, {1, 1024}));
  for (const Backend backend : built_backends()) {
    registry.implement<Lu>(ours(backend), LuTypes{}, [](auto& job, Stream& stream) {
      lu(stream, job.matrices, job.shape, job.pivots, job.info);
    });
  }
}

}  // namespace peakline::suite
