// Factorizations with one small fault each, which the benchmark's check must notice.

#include <algorithm>

#include "lu/lu.hpp"

namespace {

using peakline::Stream;
using Job = peakline::suite::Lu<double>;

/// A true factorization of the last matrix, but with no swaps.
void factor_without_pivoting(const Job& job) {
  const std::size_t n = job.shape.n;
  const std::size_t column = (job.shape.batch - 1) * n;
  double* a = job.matrices.data() + column * n;
  std::copy_n(job.original.data() + column * n, n * n, a);
  for (std::size_t k = 0; k < n; ++k) {
    job.pivots.data()[column + k] = static_cast<std::int32_t>(k + 1);
    for (std::size_t i = k + 1; i < n; ++i) {
      a[k * n + i] /= a[k * n + k];
      for (std::size_t j = k + 1; j < n; ++j) {
        a[j * n + i] -= a[k * n + i] * a[j * n + k];
      }
    }
  }
}

}  // namespace

void peakline_register(peakline::Registry& registry) {
  const auto spoils = [&](const char* name, void (*spoil)(const Job&)) {
    registry.implement<Job>({.name = name, .role = peakline::Role::peer},
                            [=](Job& job, Stream& stream) {
                              peakline::lu(stream, job.matrices, job.shape, job.pivots, job.info);
                              spoil(job);
                            });
  };
  spoils("does_not_pivot", factor_without_pivoting);
  spoils("rounds_one_entry", [](const Job& job) {
    double& last = job.matrices.data()[job.matrices.size() - 1];
    last = static_cast<float>(last);
  });
  spoils("counts_from_zero", [](const Job& job) { --job.pivots.data()[job.shape.n - 1]; });
  spoils("forgets_a_swap", [](const Job& job) { job.pivots.data()[0] = 1; });
  spoils("cries_singular", [](const Job& job) { job.info.data()[1] = 3; });
}
