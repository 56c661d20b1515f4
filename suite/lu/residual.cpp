#include "lu/residual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <peakline/benchmark/case.hpp>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>
#include <utility>
#include <vector>

namespace peakline::suite {
namespace {

/// In doubles the check would round more than an f64 factorization does.
using Extended = long double;

Mismatch check_pivot_range(std::span<const std::int32_t> pivots, std::size_t n) {
  for (std::size_t first = 0; first < pivots.size(); first += n) {
    for (std::size_t step = 0; step < n; ++step) {
      const std::int32_t pivot = pivots[first + step];
      if (std::cmp_less_equal(pivot, step) || std::cmp_greater(pivot, n)) {
        return fmt::format("matrix {}: pivot {} is {}, not from {} to {}", first / n, step + 1,
                           pivot, step + 1, n);
      }
    }
  }
  return std::nullopt;
}

/// With x on the left, an entry of x'L needs one column of the factors, and an entry of (x'L)U that
/// column and earlier entries. So the factors can come from the device piece by piece.
template <class T>
class LuJudge {
 public:
  LuJudge(const LuOutput<T>& output, const OriginalColumn<T>& original)
      : output_(&output),
        original_(&original),
        n_(output.shape.n),
        x_(n_),
        x_p_(output.pivots.size()),
        x_l_(output.pivots.size()),
        has_zero_pivot_(output.pivots.size()) {
    for (std::size_t i = 0; i < n_; ++i) {
      const std::uint64_t bits = random_bits(~i);
      x_[i] = (0.5F + static_cast<float>(bits >> 44U) * 0x1p-20F) * (bits % 2 == 0 ? 1.0F : -1.0F);
    }
    for (std::size_t first = 0; first < x_p_.size(); first += n_) {
      std::ranges::copy(x_, &x_p_[first]);
      for (std::size_t step = n_; step-- > 0;) {
        const auto row = static_cast<std::size_t>(output.pivots[first + step] - 1);
        std::swap(x_p_[first + step], x_p_[first + row]);
      }
    }
  }

  /// Takes the next `count` columns, of which the first is column `first` of the batch.
  void take(const T* columns, std::size_t first, std::size_t count) {
    const std::size_t leading = output_->shape.leading;
    share_columns(count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        take_lower(columns + i * leading, first + i);
      }
    });
    share_columns(count, [&](std::size_t begin, std::size_t end) {
      std::vector<T> original(n_);
      double worst = 0;
      for (std::size_t i = begin; i < end; ++i) {
        (*original_)(first + i, original);
        worst = std::max(worst, residual_of(columns + i * leading, original, first + i));
      }
      const std::scoped_lock lock(mutex_);
      verdict_.residual = std::max(verdict_.residual, worst);
    });
  }

  [[nodiscard]] LuVerdict finish() {
    for (std::size_t matrix = 0; matrix < output_->info.size() && !verdict_.mismatch; ++matrix) {
      const auto zeros = std::span(has_zero_pivot_).subspan(matrix * n_, n_);
      const auto zero = std::ranges::find(zeros, 1);
      const auto expected = zero == zeros.end() ? 0 : zero - zeros.begin() + 1;
      if (output_->info[matrix] != expected) {
        verdict_.mismatch =
            fmt::format("matrix {}: info is {}, not {}", matrix, output_->info[matrix], expected);
      }
    }
    return verdict_;
  }

 private:
  void share_columns(std::size_t count,
                     const std::function<void(std::size_t, std::size_t)>& body) const {
    constexpr std::size_t elements_worth_threads = std::size_t{1} << 20U;
    if (count * n_ < elements_worth_threads) {
      body(0, count);
    } else {
      cpu::parallel_for(count, body);
    }
  }

  void take_lower(const T* column, std::size_t index) {
    const std::size_t j = index % n_;
    Extended sum = x_[j];
    bool are_small = true;
    for (std::size_t i = j + 1; i < n_; ++i) {
      sum += Extended{x_[i]} * column[i];
      are_small = are_small && std::abs(column[i]) <= 1;
    }
    x_l_[index] = sum;
    has_zero_pivot_[index] = column[j] == 0 ? 1 : 0;
    if (!are_small) {
      object(index, [] { return "a multiplier that is not from -1 to 1"; });
    }
  }

  double residual_of(const T* column, const std::vector<T>& original, std::size_t index) {
    const std::size_t j = index % n_;
    const std::size_t first = index - j;
    Extended difference = 0;
    Extended squares = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      difference += Extended{x_p_[first + i]} * original[i];
      squares += Extended{original[i]} * original[i];
    }
    for (std::size_t i = 0; i <= j; ++i) {
      difference -= x_l_[first + i] * column[i];
    }
    // Under the least normal number, rounding errors no longer shrink with the values.
    const auto n = static_cast<Extended>(n_);
    const Extended norm = std::sqrt(squares) + n * std::numeric_limits<T>::min();
    const auto residual =
        static_cast<double>(std::abs(difference) / (n * std::numeric_limits<T>::epsilon() * norm));
    if (std::isnan(residual) || residual > most_lu_residual) {
      object(index, [&] {
        return fmt::format("a scaled residual of {:.3g}, over {}", residual, most_lu_residual);
      });
    }
    return residual;
  }

  /// Keeps the earliest column's fault.
  template <class Describe>
  void object(std::size_t index, const Describe& describe) {
    const std::scoped_lock lock(mutex_);
    if (index < faulty_column_) {
      faulty_column_ = index;
      verdict_.mismatch =
          fmt::format("matrix {}: column {} has {}", index / n_, index % n_ + 1, describe());
    }
  }

  const LuOutput<T>* output_;
  const OriginalColumn<T>* original_;
  std::size_t n_;
  std::vector<float> x_;
  std::vector<float> x_p_;     // x'P of each matrix
  std::vector<Extended> x_l_;  // x'L of each matrix
  std::vector<std::uint8_t> has_zero_pivot_;
  std::mutex mutex_;
  std::size_t faulty_column_ = std::numeric_limits<std::size_t>::max();
  LuVerdict verdict_;
};

}  // namespace

template <class T>
LuVerdict judge_lu(Stream& stream, const LuOutput<T>& output, const OriginalColumn<T>& original) {
  const auto [n, leading, batch] = output.shape;
  if (Mismatch mismatch = check_pivot_range(output.pivots, n)) {
    return {.mismatch = std::move(mismatch)};
  }
  constexpr std::size_t staging_bytes = std::size_t{32} << 20U;
  const std::size_t columns = n * batch;
  const std::size_t piece =
      std::clamp<std::size_t>(staging_bytes / sizeof(T) / leading, 1, columns);
  const Buffer<T> staging(Device("cpu"), piece * leading);
  LuJudge<T> judge(output, original);
  for (std::size_t first = 0; first < columns; first += piece) {
    const std::size_t count = std::min(piece, columns - first);
    const std::size_t elements = (count - 1) * leading + n;
    download(stream, output.factors.subspan(first * leading, elements),
             std::span(staging.data(), elements));
    judge.take(staging.data(), first, count);
  }
  return judge.finish();
}

template LuVerdict judge_lu(Stream&, const LuOutput<float>&, const OriginalColumn<float>&);
template LuVerdict judge_lu(Stream&, const LuOutput<double>&, const OriginalColumn<double>&);

}  // namespace peakline::suite
