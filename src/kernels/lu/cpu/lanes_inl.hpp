// Matrices too small to fill vectors: each lane factors one of its own.

#if defined(PEAKLINE_KERNELS_LU_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_LANES_INL
#undef PEAKLINE_KERNELS_LU_CPU_LANES_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_LANES_INL
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernels/lu/cpu/panel_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

template <class T>
class LaneFactoring {
 public:
  /// `first` is the first of `count` matrices, at most one a lane. Spare lanes repeat the last.
  LaneFactoring(const Factoring<T>& first, std::size_t count)
      : first_(first), n_(first.n), count_(count) {}

  void run() {
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
      for_each_element(lane, [](const T& stored, T& held) { held = stored; });
    }
    std::fill_n(first_.info, count_, 0);
    for (std::size_t k = 0; k < n_; ++k) {
      choose_and_swap(k);
      eliminate(k);
    }
    for (std::size_t lane = 0; lane < count_; ++lane) {
      for_each_element(lane, [](T& stored, const T& held) { stored = held; });
    }
  }

 private:
  [[nodiscard]] HWY_INLINE T* at(std::size_t i, std::size_t j) {
    return elements_ + (j * n_ + i) * lanes<T>;
  }

  [[nodiscard]] HWY_INLINE Vec<T> load(std::size_t i, std::size_t j) {
    return hn::Load(tag<T>, at(i, j));
  }

  template <class Visit>
  HWY_INLINE void for_each_element(std::size_t lane, const Visit& visit) {
    const Block<T> matrix = first_.a.from(0, std::min(lane, count_ - 1) * n_);
    for (std::size_t j = 0; j < n_; ++j) {
      for (std::size_t i = 0; i < n_; ++i) {
        visit(matrix(i, j), at(i, j)[lane]);
      }
    }
  }

  HWY_INLINE void choose_and_swap(std::size_t k) {
    Vec<T> row = hn::Set(tag<T>, static_cast<T>(k));
    Candidates<T> best{hn::Abs(load(k, k)), row};
    for (std::size_t i = k + 1; i < n_; ++i) {
      row = hn::Add(row, hn::Set(tag<T>, T{1}));
      best.consider(hn::Abs(load(i, k)), row);
    }
    HWY_ALIGN T rows[lanes<T>];
    hn::Store(best.rows, tag<T>, rows);
    for (std::size_t lane = 0; lane < count_; ++lane) {
      const auto pivot = static_cast<std::int32_t>(rows[lane]);
      first_.pivots[lane * n_ + k] = pivot + 1;
      for (std::size_t j = 0; j < n_; ++j) {
        std::swap(at(k, j)[lane], at(static_cast<std::size_t>(pivot), j)[lane]);
      }
      if (at(k, k)[lane] == 0 && first_.info[lane] == 0) {
        first_.info[lane] = static_cast<std::int32_t>(k + 1);
      }
    }
  }

  HWY_INLINE void eliminate(std::size_t k) {
    const Vec<T> pivot = load(k, k);
    const Vec<T> divisor =
        hn::IfThenElse(hn::Eq(pivot, hn::Zero(tag<T>)), hn::Set(tag<T>, T{1}), pivot);
    const std::size_t n = n_;
    for (std::size_t i = k + 1; i < n; ++i) {
      hn::Store(hn::Div(load(i, k), divisor), tag<T>, at(i, k));
    }
    const T* const multipliers = at(0, k);
    for (std::size_t j = k + 1; j < n; ++j) {
      T* const column = at(0, j);
      const Vec<T> upper = load(k, j);
      for (std::size_t i = (k + 1) * lanes<T>; i < n * lanes<T>; i += lanes<T>) {
        hn::Store(
            hn::NegMulAdd(hn::Load(tag<T>, multipliers + i), upper, hn::Load(tag<T>, column + i)),
            tag<T>, column + i);
      }
    }
  }

  Factoring<T> first_;
  std::size_t n_;
  std::size_t count_;
  HWY_ALIGN T elements_[lu_tuning::most_in_lanes * lu_tuning::most_in_lanes * lanes<T>];
};

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
