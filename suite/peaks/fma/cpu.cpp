#include <array>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>
#include <string>

#include "peaks/fma/fma.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks/fma/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Rotate = std::uint32_t (*)(const FmaLaunch&, std::size_t thread);

template <class T, class Vector>
Vector multiply_add(Vector value, Vector factor, Vector term) {
  if constexpr (std::is_integral_v<T>) {
    return hn::Add(hn::Mul(value, factor), term);
  } else {
    return hn::MulAdd(value, factor, term);
  }
}

template <class T, unsigned Width, unsigned Chains>
std::uint32_t rotate(const FmaLaunch& launch, std::size_t thread) {
  const hn::CappedTag<T, Width> tag;
  const auto factor = hn::Set(tag, static_cast<T>(launch.factor));
  const auto term = hn::Set(tag, static_cast<T>(launch.term));
  const auto last_term = hn::Set(tag, static_cast<T>(launch.last_term));
  hn::Vec<decltype(tag)> values[Chains];
#pragma GCC unroll 16
  for (std::size_t chain = 0; chain < Chains; ++chain) {
    values[chain] = hn::Iota(tag, static_cast<T>(chain * Width + thread % thread_variety));
  }
  for (unsigned rotation = 0; rotation < launch.rotations; ++rotation) {
    for (unsigned step = 1; step < steps_per_rotation; ++step) {
#pragma GCC unroll 16
      for (auto& value : values) {
        value = multiply_add<T>(value, factor, term);
      }
    }
#pragma GCC unroll 16
    for (auto& value : values) {
      value = multiply_add<T>(value, factor, last_term);
    }
  }
  std::array<T, std::size_t{Width} * Chains> lanes{};
#pragma GCC unroll 16
  for (std::size_t chain = 0; chain < Chains; ++chain) {
    hn::StoreU(values[chain], tag, lanes.data() + chain * Width);
  }
  std::uint32_t sum = 0;
  for (const T lane : lanes) {
    sum += static_cast<std::uint32_t>(lane);
  }
  return sum;
}

template <class T, unsigned Width, unsigned... Chains>
Rotate with_chains(unsigned chains) {
  Rotate found = nullptr;
  ((found = chains == Chains ? rotate<T, Width, Chains> : found), ...);
  return found;
}

template <class T, unsigned Width = 1>
Rotate kernel_for(FmaShape shape) {
  if constexpr (Width > hn::MaxLanes(hn::ScalableTag<T>())) {
    throw Unsupported("this CPU's vectors have " + std::to_string(Width / 2) +
                      " lanes of the type");
  } else {
    return shape.width == Width ? with_chains<T, Width, 1, 2, 4, 8, 12, 16>(shape.chains)
                                : kernel_for<T, 2 * Width>(shape);
  }
}

Rotate kernel_of(const FmaLaunch& launch) {
  switch (launch.type) {
    case FmaType::f32: return kernel_for<float>(launch.shape);
    case FmaType::i32: return kernel_for<std::int32_t>(launch.shape);
    case FmaType::i64: return kernel_for<std::int64_t>(launch.shape);
    default: return kernel_for<double>(launch.shape);
  }
}

}  // namespace

void run_fma(const FmaLaunch& launch) {
  const Rotate kernel = kernel_of(launch);
  std::uint32_t* const sums = launch.sums.data();
  cpu::parallel_for(launch.sums.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t thread = first; thread < last; ++thread) {
      sums[thread] = kernel(launch, thread);
    }
  });
}

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(run_fma);

void run_fma_cpu(const FmaLaunch& launch) { HWY_DYNAMIC_DISPATCH(run_fma)(launch); }

}  // namespace peakline::suite
#endif
