#include "runtime/cpu/vector_unit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/cpu/vector_unit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

VectorUnit describe_target() {
  namespace hn = hwy::HWY_NAMESPACE;
  const std::string name = hwy::TargetName(HWY_TARGET);
  return {.name = name.starts_with("AVX3") ? "AVX-512" : name,
          .bytes = static_cast<unsigned>(sizeof(float) * hn::Lanes(hn::ScalableTag<float>()))};
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(describe_target);

VectorUnit vector_unit() { return HWY_DYNAMIC_DISPATCH(describe_target)(); }

}  // namespace peakline::detail
#endif
