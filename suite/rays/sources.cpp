#include "rays/sources.hpp"

#include <fmt/format.h>

#include <memory>
#include <numbers>

#include "rays/models.hpp"

namespace peakline::suite {
namespace {

/// Each of these is drawn independently for one index.
enum class Draw : std::uint8_t { cosine, azimuth, x, y, z, disc_radius, disc_angle };

double uniform(std::size_t index, Draw draw) {
  const std::uint64_t bits = random_bits(random_bits(index) + static_cast<std::uint64_t>(draw));
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

constexpr double full_turn = 2 * std::numbers::pi;

/// 1 for each ray that starts in the volume.
using InsideTest = std::function<std::vector<std::uint8_t>(Stream&)>;

InsideTest by_containment(const Scene& scene, std::int32_t volume, Span<const Ray> rays) {
  const auto answers = std::make_shared<Buffer<std::uint8_t>>(scene.device(), rays.size());
  return [=](Stream& stream) {
    contains(stream, scene, volume, rays, *answers);
    return download<std::uint8_t>(stream, *answers);
  };
}

/// For Vulkan, which only fires: a ray from inside a closed volume leaves it before it enters.
InsideTest by_first_crossing(const Scene& scene, std::int32_t volume, Span<const Ray> rays) {
  const std::size_t count = rays.size();
  const auto hits = std::make_shared<Buffer<Hit>>(scene.device(), 2 * count);
  return [=, found = std::vector<Hit>(2 * count)](Stream& stream) mutable {
    fire(stream, scene, volume, rays, hits->subspan(0, count));
    fire(stream, scene, volume, rays, hits->subspan(count, count), {Orientation::entering});
    download<Hit>(stream, *hits, found);
    std::vector<std::uint8_t> answers(count);
    for (std::size_t i = 0; i < count; ++i) {
      const bool leaves = found[i].triangle != no_triangle;
      answers[i] = leaves && found[i].distance <= found[count + i].distance ? 1 : 0;
    }
    return answers;
  };
}

}  // namespace

Vec3 isotropic_direction(std::size_t index) {
  const double cosine = 2 * uniform(index, Draw::cosine) - 1;
  const double sine = std::sqrt(1 - cosine * cosine);
  const double azimuth = full_turn * uniform(index, Draw::azimuth);
  return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

Vec3 point_in(const Box& box, std::size_t index) {
  const Vec3 extent = box.extent();
  return box.low + Vec3{extent.x * uniform(index, Draw::x), extent.y * uniform(index, Draw::y),
                        extent.z * uniform(index, Draw::z)};
}

Ray line_through_ball(const Vec3& centre, double radius, std::size_t index) {
  const Vec3 along = isotropic_direction(index);
  const Vec3 across = unit(cross(along, std::abs(along.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const double offset = radius * std::sqrt(uniform(index, Draw::disc_radius));
  const double angle = full_turn * uniform(index, Draw::disc_angle);
  const Vec3 aside = std::cos(angle) * across + std::sin(angle) * cross(along, across);
  return {.origin = centre + offset * aside - 1.01 * radius * along, .direction = along};
}

void spread_through_volume(const Case& setup, const Box& box, std::size_t count,
                           const std::function<void(std::size_t, std::span<const Vec3>)>& take) {
  constexpr std::size_t largest_batch = std::size_t{1} << 20U;
  constexpr std::size_t most_tries_a_point = 10'000;
  constexpr Vec3 any_direction{0.36, 0.48, 0.8};
  const Scene scene = scene_of(setup);
  const std::int32_t volume = volume_of(setup);
  Stream& stream = setup.stream();

  const std::size_t batch = std::clamp<std::size_t>(count / 2, 1024, largest_batch);
  const Buffer<Ray> candidates(stream.device(), batch);
  const InsideTest test = setup.device().backend == Backend::vulkan
                              ? by_first_crossing(scene, volume, candidates)
                              : by_containment(scene, volume, candidates);
  std::vector<Ray> staging;
  std::vector<Vec3> kept(batch);
  for (std::size_t tried = 0, done = 0; done < count; tried += batch) {
    if (tried > (done + 100) * most_tries_a_point) {
      throw Unsupported(
          fmt::format("volume {} fills too little of its box to spread points in it", volume));
    }
    upload_each<Ray>(stream, candidates, staging, [&](std::size_t i) {
      return Ray{.origin = point_in(box, tried + i), .direction = any_direction};
    });
    const std::vector<std::uint8_t> is_inside = test(stream);
    std::size_t found = 0;
    for (std::size_t i = 0; i < batch; ++i) {
      kept[found] = staging[i].origin;
      found += is_inside[i] != 0 ? 1U : 0U;
    }
    found = std::min(found, count - done);
    if (found != 0) {
      take(done, std::span(kept).first(found));
    }
    done += found;
  }
}

}  // namespace peakline::suite
