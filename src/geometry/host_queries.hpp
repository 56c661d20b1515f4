#pragma once

#include <cstdint>
#include <memory>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/scene.hpp>
#include <utility>
#include <vector>

namespace peakline::detail {

/// A scene on any device, with batched queries that take and give host memory.
class HostQueries {
 public:
  HostQueries(Model model, const Device& device)
      : scene_(std::move(model), device), stream_(device) {}

  [[nodiscard]] const Model& model() const { return scene_.model(); }

  /// The exiting hit of each ray in its own volume.
  [[nodiscard]] std::vector<Hit> exits(const std::vector<std::int32_t>& volumes,
                                       const std::vector<Ray>& rays) {
    const auto ids = staged(volumes);
    return answer<Hit>(rays, [&](auto in, auto out) { fire(stream_, scene_, ids, in, out); });
  }

  /// The nearest hit from either side, within each ray's limit.
  [[nodiscard]] std::vector<Hit> crossings(std::int32_t volume, const std::vector<Ray>& rays,
                                           const std::vector<double>& limits) {
    const auto each = staged(limits);
    const BatchOptions options{.orientation = Orientation::any, .limits = each};
    return answer<Hit>(rays,
                       [&](auto in, auto out) { fire(stream_, scene_, volume, in, out, options); });
  }

  [[nodiscard]] std::vector<std::int32_t> volumes_at(const std::vector<Ray>& rays) {
    HostQueries& on = for_points();
    return on.answer<std::int32_t>(
        rays, [&](auto in, auto out) { find_volume(on.stream_, on.scene_, in, out); });
  }

  [[nodiscard]] std::vector<double> clearances(const std::vector<std::int32_t>& volumes,
                                               const std::vector<Vec3>& points) {
    HostQueries& on = for_points();
    const auto ids = on.staged(volumes);
    return on.answer<double>(
        points, [&](auto in, auto out) { closest(on.stream_, on.scene_, ids, in, out); });
  }

 private:
  /// Vulkan only fires rays, so the CPU answers for it where points are.
  HostQueries& for_points() {
    if (stream_.device().backend() != Backend::vulkan) {
      return *this;
    }
    if (!on_cpu_) {
      on_cpu_ = std::make_unique<HostQueries>(model(), Device("cpu"));
    }
    return *on_cpu_;
  }

  template <class T>
  Buffer<T> staged(const std::vector<T>& values) {
    Buffer<T> buffer(stream_.device(), values.size());
    upload(stream_, values, buffer);
    return buffer;
  }

  template <class Answer, class Query, class Call>
  std::vector<Answer> answer(const std::vector<Query>& queries, const Call& call) {
    const Buffer<Query> input = staged(queries);
    const Buffer<Answer> output(stream_.device(), queries.size());
    call(Span<const Query>(input), output.subspan(0, output.size()));
    return download(stream_, output);
  }

  Scene scene_;
  Stream stream_;
  std::unique_ptr<HostQueries> on_cpu_;
};

}  // namespace peakline::detail
