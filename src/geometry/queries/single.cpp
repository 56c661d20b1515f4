// A Scene's single queries: a batch of one, checked and answered on the calling thread.

#include <fmt/format.h>

#include <cmath>
#include <peakline/error.hpp>

#include "geometry/queries/batch.hpp"

namespace peakline {
namespace {

void require_finite(const Vec3& vector, std::string_view what) {
  if (!std::isfinite(vector.x) || !std::isfinite(vector.y) || !std::isfinite(vector.z)) {
    throw InvalidArgument(
        fmt::format("the {} ({}, {}, {}) is not finite", what, vector.x, vector.y, vector.z));
  }
}

void require_valid(const Vec3& point) { require_finite(point, "point"); }

void require_valid(const Ray& ray) {
  require_finite(ray.origin, "origin");
  require_finite(ray.direction, "direction");
  if (ray.direction.x == 0 && ray.direction.y == 0 && ray.direction.z == 0) {
    throw InvalidArgument("the direction is zero");
  }
}

template <class Answer, class Input>
Answer ask(const Scene& scene, int query, std::int32_t volume, const Input& input,
           const RayOptions& options = {}, std::span<Segment> segments = {}) {
  if (scene.device().backend() != Backend::cpu) {
    throw InvalidArgument(
        fmt::format("single queries need a scene on the cpu, not on {}", scene.device().info().id));
  }
  require_valid(input);
  if (volume != complement && !scene.model().has_volume(volume)) {
    throw InvalidArgument(fmt::format("the model has no volume {}", volume));
  }
  if (std::isnan(options.limit)) {
    throw InvalidArgument("the limit is NaN");
  }
  Answer answer{};
  detail::answer_one_cpu(
      scene.data(), query, options.precision,
      {.inputs = reinterpret_cast<const double*>(&input),
       .volumes = nullptr,
       .limits = nullptr,
       .answers = &answer,
       .segments = segments.data(),
       .filter = {.orientation = static_cast<int>(options.orientation),
                  .limit = options.limit,
                  .history = options.history.data(),
                  .history_length = static_cast<std::uint32_t>(options.history.size())},
       .volume = volume,
       .segments_each = static_cast<std::uint32_t>(segments.size())});
  return answer;
}

}  // namespace

Hit Scene::fire(std::int32_t volume, const Ray& ray, const RayOptions& options) const {
  return ask<Hit>(*this, detail::rays::query_fire, volume, ray, options);
}

bool Scene::occluded(std::int32_t volume, const Ray& ray, const RayOptions& options) const {
  return ask<std::uint8_t>(*this, detail::rays::query_occluded, volume, ray, options) != 0;
}

bool Scene::contains(std::int32_t volume, const Ray& ray) const {
  return ask<std::uint8_t>(*this, detail::rays::query_contains, volume, ray) != 0;
}

std::int32_t Scene::find_volume(const Ray& ray) const {
  return ask<std::int32_t>(*this, detail::rays::query_find_volume, complement, ray);
}

double Scene::closest(std::int32_t volume, const Vec3& point) const {
  return ask<double>(*this, detail::rays::query_closest, volume, point);
}

std::vector<Segment> Scene::track(const Ray& ray) const {
  constexpr std::size_t usually_enough = 32;
  std::vector<Segment> segments(usually_enough);
  const auto found = ask<Track>(*this, detail::rays::query_track, complement, ray, {}, segments);
  if (found.lost_in != complement) {
    throw Error(
        fmt::format("the ray is lost in volume {} (material '{}'), whose boundary has a hole",
                    found.lost_in, model().material(found.lost_in)));
  }
  segments.resize(found.segments);
  if (found.segments > usually_enough) {
    ask<Track>(*this, detail::rays::query_track, complement, ray, {}, segments);
  }
  return segments;
}

}  // namespace peakline
