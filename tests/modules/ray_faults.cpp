// Ray tracers that each spoil a right answer in one way, which the suite's checks must notice.

#include "rays/build.hpp"
#include "rays/closest.hpp"
#include "rays/contains.hpp"
#include "rays/fire.hpp"
#include "rays/track.hpp"

namespace peakline::test {
namespace {

using suite::RayBuild;
using suite::RayClosest;
using suite::RayContains;
using suite::RayFire;
using suite::RayTrack;

/// The first query is always among those that meet the brute-force search, and the second is not.
constexpr std::size_t sampled = 0;
constexpr std::size_t unsampled = 1;

constexpr Hit miss{.distance = HUGE_VAL, .surface = 0, .triangle = no_triangle};

void answer(RayFire& job, Stream& stream, const Scene& scene) {
  fire(stream, scene, job.volume, job.rays, job.hits);
  job.promise = {};
}

void answer(RayContains& job, Stream& stream, const Scene& scene) {
  contains(stream, scene, job.volume, job.rays, job.answers);
}

void answer(RayClosest& job, Stream& stream, const Scene& scene) {
  closest(stream, scene, job.volume, job.points, job.distances);
  job.promise = {};
}

void answer(RayTrack& job, Stream& stream, const Scene& scene) {
  track(stream, scene, job.rays, job.tracks, job.segments);
}

template <class Job>
void plant(Registry& registry, const char* name, void (*spoil)(Job&)) {
  registry.prepare<Job>({.name = name}, [=](Job& job, Case& /*setup*/) {
    return [spoil, &job, scene = Scene(job.model)](Stream& stream) {
      answer(job, stream, scene);
      spoil(job);
    };
  });
}

void plant_in_fire(Registry& registry) {
  plant<RayFire>(registry, "leaky", [](RayFire& job) { job.hits.data()[unsampled] = miss; });
  plant<RayFire>(registry, "openly_leaky", [](RayFire& job) {
    job.hits.data()[unsampled] = miss;
    job.promise.is_watertight = false;
  });
  plant<RayFire>(registry, "short",
                 [](RayFire& job) { job.hits.data()[sampled].distance *= 1 - 1e-9; });
  plant<RayFire>(registry, "long",
                 [](RayFire& job) { job.hits.data()[sampled].distance *= 1 + 1e-9; });
  plant<RayFire>(registry, "other_triangle",
                 [](RayFire& job) { job.hits.data()[sampled].triangle ^= 1U; });
  plant<RayFire>(registry, "other_surface",
                 [](RayFire& job) { ++job.hits.data()[unsampled].surface; });
}

void plant_in_contains(Registry& registry) {
  plant<RayContains>(registry, "flipped",
                     [](RayContains& job) { job.answers.data()[sampled] ^= 1U; });
  plant<RayContains>(registry, "half_blind", [](RayContains& job) {
    std::fill_n(job.answers.data(), job.answers.size() / 2, 0);
  });
}

void plant_in_track(Registry& registry) {
  plant<RayTrack>(registry, "leaky",
                  [](RayTrack& job) { job.tracks.data()[unsampled].lost_in = 3; });
  plant<RayTrack>(registry, "long", [](RayTrack& job) {
    for (Segment& segment : std::span(job.segments.data(), job.segments.size())) {
      segment.length *= 1 + 1e-6;
    }
  });
  plant<RayTrack>(registry, "wild", [](RayTrack& job) {
    // Sampled tracks are evenly spaced, so these few are left to the tally.
    const std::size_t places = job.segments.size() / job.rays.size();
    for (Segment& segment : std::span(job.segments.data() + unsampled * places, 8 * places)) {
      segment = {.length = 1e5, .volume = 2, .surface = 2};
    }
  });
}

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) {
  namespace test = peakline::test;
  using test::RayBuild;
  using test::RayClosest;
  test::plant_in_fire(registry);
  test::plant_in_contains(registry);
  test::plant_in_track(registry);
  test::plant<RayClosest>(registry, "long",
                          [](RayClosest& job) { job.distances.data()[test::sampled] += 1e-7; });
  registry.implement<RayBuild>({.name = "empty"}, [](RayBuild& job, auto& /*stream*/) {
    job.built.emplace().fire = [](auto&, auto, auto rays) {
      return std::vector(rays.size(), test::miss);
    };
  });

  const auto idle = [](auto& /*job*/, auto& /*stream*/) {};
  registry.implement<test::RayFire>({.name = "idle"}, idle);
  registry.implement<RayBuild>({.name = "idle"}, idle);
  registry.implement<test::RayContains>({.name = "idle"}, idle);
  registry.implement<RayClosest>({.name = "idle"}, idle);
  registry.implement<test::RayTrack>({.name = "idle"}, idle);
}
