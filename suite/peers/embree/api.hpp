#pragma once

// What differs between Embree 3 and 4.

#if PEAKLINE_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

namespace peakline::suite::embree {

inline constexpr bool has_streams = RTC_VERSION_MAJOR == 3;

/// Calls one of the rtcIntersect functions, for incoherent rays and with no filter.
template <class Function, class Rays, class... Leading>
void intersect(Function function, Rays* rays, Leading... leading) {
#if RTC_VERSION_MAJOR == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  function(leading..., &context, rays);
#else
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
  function(leading..., rays, &arguments);
#endif
}

#if RTC_VERSION_MAJOR == 3
inline constexpr RTCSceneFlags allows_filter = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

inline void intersect_filtered(RTCScene scene, RTCRayHit* ray, RTCFilterFunctionN filter) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.filter = filter;
  rtcIntersect1(scene, &context, ray);
}
#else
inline constexpr RTCSceneFlags allows_filter = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

inline void intersect_filtered(RTCScene scene, RTCRayHit* ray, RTCFilterFunctionN filter) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  arguments.filter = filter;
  rtcIntersect1(scene, ray, &arguments);
}
#endif

inline void intersect_stream(RTCScene scene, RTCRayHit* rays, unsigned count) {
#if RTC_VERSION_MAJOR == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1M(scene, &context, rays, count, sizeof(RTCRayHit));
#else
  for (unsigned i = 0; i < count; ++i) {
    intersect(rtcIntersect1, rays + i, scene);
  }
#endif
}

}  // namespace peakline::suite::embree
