#include "lu/trials.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <peakline/benchmark/case.hpp>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <utility>

#include "kernels/lu/reference.hpp"
#include "lu/residual.hpp"

namespace peakline::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

template <class T>
std::vector<T> random_entries(std::size_t count, std::size_t seed) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = static_cast<std::int64_t>(random_bits(i + (seed << 40U)));
    values[i] = static_cast<T>(static_cast<double>(bits) * 0x1p-63);
  }
  return values;
}

/// Columns of `rows` on the device, with guards before, between and after them. The guard is
/// larger than any entry, so a search that strays takes it for a pivot.
template <class T>
class Guarded {
 public:
  Guarded(Stream& stream, const std::vector<T>& values, std::size_t rows, std::size_t leading,
          std::size_t offset)
      : stream_(&stream),
        rows_(rows),
        leading_(std::max(leading, rows)),
        columns_(values.size() / rows),
        offset_(offset),
        buffer_(stream.device(), offset + columns_ * leading_ + 64) {
    std::vector<T> spread(buffer_.size(), guard);
    for (std::size_t j = 0; j < columns_; ++j) {
      std::copy_n(&values[j * rows], rows, &spread[offset + j * leading_]);
    }
    upload(stream, spread, buffer_);
  }

  /// It ends with the last column's last row.
  [[nodiscard]] Span<T> span() const {
    return buffer_.subspan(offset_, (columns_ - 1) * leading_ + rows_);
  }

  /// False if a guard changed.
  [[nodiscard]] bool fetch(std::vector<T>& values) const {
    std::vector<T> spread = download(*stream_, buffer_);
    values.resize(columns_ * rows_);
    for (std::size_t j = 0; j < columns_; ++j) {
      std::copy_n(&spread[offset_ + j * leading_], rows_, &values[j * rows_]);
      std::fill_n(&spread[offset_ + j * leading_], rows_, guard);
    }
    return std::ranges::all_of(spread, [](T value) { return value == guard; });
  }

 private:
  static constexpr T guard = 0x5A5A5A;

  Stream* stream_;
  std::size_t rows_;
  std::size_t leading_;
  std::size_t columns_;
  std::size_t offset_;
  Buffer<T> buffer_;
};

template <class T>
AssertionResult are_near(const char* name, const std::vector<T>& found,
                         const std::vector<T>& expected, double tolerance) {
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto wanted = static_cast<double>(expected[i]);
    const double error = std::abs(static_cast<double>(found[i]) - wanted);
    if (std::isnan(error) || error > tolerance * std::max(1.0, std::abs(wanted))) {
      return AssertionFailure() << name << '[' << i << "] is " << found[i] << ", not " << wanted;
    }
  }
  return AssertionSuccess();
}

}  // namespace

template <class T>
LuTrial<T>::LuTrial(Matrices shape, std::size_t offset)
    : original(random_entries<T>(shape.n * shape.n * shape.batch, shape.n)),
      shape_(shape),
      offset_(offset) {}

template <class T>
AssertionResult LuTrial<T>::factor(Stream& stream) {
  const auto [n, leading, batch] = shape_;
  const Guarded<T> matrices(stream, original, n, leading, offset_);
  const Guarded<std::int32_t> rows(stream, std::vector(n * batch, -1), n * batch, 0, offset_);
  const Guarded<std::int32_t> flags(stream, std::vector(batch, -1), batch, 0, offset_);
  if (factor_by) {
    factor_by(stream, {.type = detail::element_type_of<T>(),
                       .matrices = matrices.span().bytes(),
                       .shape = {.n = n, .leading = std::max(n, leading), .batch = batch},
                       .pivots = rows.span().bytes(),
                       .info = flags.span().bytes()});
  } else {
    lu(stream, matrices.span(), shape_, rows.span(), flags.span());
  }
  if (!matrices.fetch(factors) || !rows.fetch(pivots) || !flags.fetch(info)) {
    return AssertionFailure() << "a guard value changed";
  }
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    if (std::cmp_less_equal(pivots[i], i % n) || std::cmp_greater(pivots[i], n)) {
      return AssertionFailure() << "pivots[" << i << "] is " << pivots[i];
    }
  }
  return AssertionSuccess();
}

template <class T>
AssertionResult LuTrial<T>::factors_well(Stream& stream) {
  if (AssertionResult result = factor(stream); !result) {
    return result;
  }
  Stream host(Device("cpu"));
  const std::size_t n = shape_.n;
  const suite::LuVerdict verdict = suite::judge_lu<T>(
      host,
      {.factors = host_span(factors.data(), factors.size()),
       .shape = {.n = n, .leading = n, .batch = shape_.batch},
       .pivots = pivots,
       .info = info},
      [&](std::size_t j, std::span<T> column) { std::copy_n(&original[j * n], n, column.data()); });
  return verdict.mismatch ? AssertionFailure() << *verdict.mismatch : AssertionSuccess();
}

template <class T>
AssertionResult LuTrial<T>::matches_reference(double tolerance) const {
  const std::size_t n = shape_.n;
  std::vector<T> expected = original;
  std::vector<std::int32_t> expected_pivots(pivots.size());
  std::vector<std::int32_t> expected_info(info.size());
  for (std::size_t matrix = 0; matrix < shape_.batch; ++matrix) {
    expected_info[matrix] =
        detail::reference_lu(&expected[matrix * n * n], n, n, &expected_pivots[matrix * n]);
  }
  AssertionResult result = are_near("pivots", pivots, expected_pivots, 0);
  result = result ? are_near("info", info, expected_info, 0) : result;
  return result ? are_near("factors", factors, expected, tolerance) : result;
}

template <class T>
AssertionResult LuTrial<T>::solve(Stream& stream, RightSides sides_shape) {
  const auto [n, leading, batch] = shape_;
  sides = random_entries<T>(n * sides_shape.count * batch, 0);
  const Guarded<T> matrices(stream, factors, n, leading, offset_);
  const Guarded<std::int32_t> rows(stream, pivots, n * batch, 0, offset_);
  const Guarded<T> right(stream, sides, n, sides_shape.leading, offset_);
  lu_solve<T>(stream, matrices.span(), shape_, rows.span(), right.span(), sides_shape);
  std::vector<T> after;
  if (!right.fetch(solutions) || !matrices.fetch(after)) {
    return AssertionFailure() << "a guard value changed";
  }
  return std::memcmp(after.data(), factors.data(), after.size() * sizeof(T)) == 0
             ? AssertionSuccess()
             : AssertionFailure() << "the factors changed";
}

template <class T>
AssertionResult LuTrial<T>::solved_well(std::size_t matrix) const {
  const std::size_t n = shape_.n;
  const std::size_t count = sides.size() / n / shape_.batch;
  const T* a = &original[matrix * n * n];
  for (std::size_t side = matrix * count; side < (matrix + 1) * count; ++side) {
    std::vector<double> residual(&sides[side * n], &sides[side * n] + n);
    double scale = 0;  // of a row of A times x, as the entries of A are at most 1
    for (std::size_t j = 0; j < n; ++j) {
      const double x = solutions[side * n + j];
      scale += x * x;
      for (std::size_t i = 0; i < n; ++i) {
        residual[i] -= a[j * n + i] * x;
      }
    }
    const double most =
        4 * static_cast<double>(n) * std::numeric_limits<T>::epsilon() * std::sqrt(scale);
    for (std::size_t i = 0; i < n; ++i) {
      if (!std::isfinite(residual[i]) || std::abs(residual[i]) > most) {
        return AssertionFailure() << "row " << i << " of right side " << side << " is off by "
                                  << residual[i] << ", over " << most;
      }
    }
  }
  return AssertionSuccess();
}

template <class T>
AssertionResult LuTrial<T>::solved_as_reference(double tolerance) const {
  const std::size_t n = shape_.n;
  const std::size_t count = sides.size() / n / shape_.batch;
  std::vector<T> expected = sides;
  for (std::size_t side = 0; side < count * shape_.batch; ++side) {
    const std::size_t column = side / count * n;
    detail::reference_lu_solve(&factors[column * n], n, n, &pivots[column], &expected[side * n]);
  }
  return are_near("solutions", solutions, expected, tolerance);
}

template class LuTrial<float>;
template class LuTrial<double>;

}  // namespace peakline::test
