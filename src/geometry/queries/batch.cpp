#include "geometry/queries/batch.hpp"

#include <fmt/format.h>

#include <cmath>
#include <peakline/error.hpp>

#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline {
namespace detail {
namespace {

template <class T>
T* pointer_or_null(Span<T> span) {
  return span.empty() ? nullptr : span.data();
}

void require_one_each(std::string_view name, std::string_view what, std::size_t size,
                      std::size_t count) {
  if (size != count) {
    throw InvalidArgument(
        fmt::format("{}: there are {} queries but {} {}", name, count, size, what));
  }
}

void require_as_many_each(std::string_view name, std::string_view what, std::size_t size,
                          std::size_t count) {
  if (size != 0 && (count == 0 || size % count != 0)) {
    throw InvalidArgument(
        fmt::format("{}: {} {} do not divide evenly among {} rays", name, size, what, count));
  }
}

void require_sound(std::string_view name, const Stream& stream, const Scene& scene,
                   const BatchCall& call) {
  if (call.query != rays::query_fire && call.query != rays::query_occluded) {
    require_kernels(name, stream.device());
  }
  if (&stream.device().impl() != &scene.device().impl()) {
    throw InvalidArgument(
        fmt::format("{}: the stream is on {} and the scene on {}; build it for stream.device()",
                    name, stream.device().info().id, scene.device().info().id));
  }
  const BatchOptions& options = call.options;
  for (const Bytes& input : {call.inputs.bytes(), call.volume.each.bytes(), options.limits.bytes(),
                             options.history.bytes()}) {
    require_reachable(name, stream, input);
    require_apart(name, input, call.answers);
    require_apart(name, input, call.segments.bytes());
  }
  require_reachable(name, stream, call.answers);
  require_reachable(name, stream, call.segments.bytes());
  if (call.volume.has_each) {
    require_one_each(name, "volumes", call.volume.each.size(), call.count);
  } else if (call.volume.all != complement && !scene.model().has_volume(call.volume.all)) {
    throw InvalidArgument(fmt::format("{}: the model has no volume {}", name, call.volume.all));
  }
  if (!options.limits.empty()) {
    require_one_each(name, "limits", options.limits.size(), call.count);
  } else if (std::isnan(options.limit)) {
    throw InvalidArgument(fmt::format("{}: the limit is NaN", name));
  }
  require_as_many_each(name, "triangles of history", options.history.size(), call.count);
  require_as_many_each(name, "segments", call.segments.size(), call.count);
}

template <class Input, class Answer>
void submit(std::string_view name, int query, Stream& stream, const Scene& scene,
            const InVolume& volume, Span<const Input> inputs, Span<Answer> answers,
            const BatchOptions& options = {}, Span<Segment> segments = {}) {
  const BatchCall call{.query = query,
                       .count = inputs.size(),
                       .inputs = Span<const double>(inputs.bytes()),
                       .volume = volume,
                       .options = options,
                       .answers = answers.bytes(),
                       .segments = segments};
  require_one_each(name, "places for answers", answers.size(), call.count);
  require_sound(name, stream, scene, call);
  if (call.count == 0) {
    return;
  }
  if (stream.device().backend() == Backend::cpu) {
    answer_cpu(scene.data(), call);
  } else if (stream.device().backend() == Backend::opencl) {
    answer_opencl(stream, scene.data(), call);
  } else if (stream.device().backend() == Backend::vulkan) {
    if constexpr (built_with_vulkan) {
      answer_vulkan(stream, scene.data(), call);
    }
  } else if constexpr (built_with_cuda) {
    answer_cuda(stream, scene.data(), call);
  }
}

}  // namespace

rays::Batch BatchCall::with_pointers() const {
  return {.inputs = inputs.data(),
          .volumes = pointer_or_null(volume.each),
          .limits = pointer_or_null(options.limits),
          .answers = address_of(answers),
          .segments = pointer_or_null(segments),
          .filter = {.orientation = static_cast<int>(options.orientation),
                     .limit = options.limit,
                     .history = pointer_or_null(options.history),
                     .history_length = history_length()},
          .volume = volume.all,
          .segments_each = segments_each()};
}

}  // namespace detail

using detail::submit;
namespace rays = detail::rays;

void fire(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays, Span<Hit> hits,
          const BatchOptions& options) {
  submit("fire", rays::query_fire, stream, scene, volume, rays, hits, options);
}

void occluded(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays,
              Span<std::uint8_t> answers, const BatchOptions& options) {
  submit("occluded", rays::query_occluded, stream, scene, volume, rays, answers, options);
}

void contains(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays,
              Span<std::uint8_t> answers) {
  submit("contains", rays::query_contains, stream, scene, volume, rays, answers);
}

void find_volume(Stream& stream, const Scene& scene, Span<const Ray> rays,
                 Span<std::int32_t> volumes) {
  submit("find_volume", rays::query_find_volume, stream, scene, complement, rays, volumes);
}

void closest(Stream& stream, const Scene& scene, InVolume volume, Span<const Vec3> points,
             Span<double> distances) {
  submit("closest", rays::query_closest, stream, scene, volume, points, distances);
}

void track(Stream& stream, const Scene& scene, Span<const Ray> rays, Span<Track> tracks,
           Span<Segment> segments) {
  submit("track", rays::query_track, stream, scene, complement, rays, tracks, {}, segments);
}

}  // namespace peakline
