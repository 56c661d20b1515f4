#include <atomic>
#include <map>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "peers/embree/queries.hpp"
#include "peers/peer.hpp"
#include "rays/build.hpp"
#include "rays/closest.hpp"
#include "rays/fire.hpp"

namespace peakline::suite::embree {
namespace {

constexpr Promise promise{.precision = Precision::f32, .is_watertight = false};

/// Embree asks for denormal numbers to be flushed to zero. The threads are ours too, so they get
/// their mode back.
template <class Body>
void without_denormals(const Body& body) {
#ifdef __x86_64__
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  body();
  _mm_setcsr(mode);
#else
  body();
#endif
}

/// Calls `body(first, count)` for runs that each thread takes as it becomes free.
template <class Body>
void share_out(std::size_t count, std::size_t run, const Body& body) {
  std::atomic<std::size_t> next = 0;
  cpu::parallel_for(cpu::thread_count(), [&](std::size_t, std::size_t) {
    without_denormals([&] {
      for (std::size_t first = next.fetch_add(run); first < count; first = next.fetch_add(run)) {
        body(first, std::min(run, count - first));
      }
    });
  });
}

std::shared_ptr<const Tree> tree_of(const Model& model, std::int32_t volume) {
  return std::make_shared<Tree>(std::make_shared<RoundedModel>(model), volume);
}

auto prepare_fire(RayFire& job, Case& setup) {
  const auto tree = tree_of(job.model, job.volume);
  const auto fire_first = [&job, tree](const Method& method, std::size_t rays) {
    share_out(rays, 512, [&](std::size_t first, std::size_t count) {
      method.fire(*tree, {job.rays.data() + first, count}, {job.hits.data() + first, count});
    });
  };
  const std::size_t trial_rays =
      std::min(job.rays.size(),
               std::size_t{setup.effort() == Effort::quick ? 8192U : 32768U} * cpu::thread_count());
  Method best{};
  double best_seconds = HUGE_VAL;
  // More than one round, so that a busy moment does not rule out the best.
  for (int round = 0; round < (setup.effort() == Effort::quick ? 1 : 2); ++round) {
    for (const Method& method : fire_methods()) {
      const double seconds = setup.time([&](Stream&) { fire_first(method, trial_rays); });
      if (seconds < best_seconds) {
        best = method;
        best_seconds = seconds;
      }
    }
  }
  setup.counter("method", std::string(best.name));
  return [&job, fire_first, best](Stream& /*stream*/) {
    fire_first(best, job.rays.size());
    job.promise = promise;
  };
}

auto prepare_closest(RayClosest& job, Case& /*setup*/) {
  const auto tree = tree_of(job.model, job.volume);
  return [&job, tree](Stream& /*stream*/) {
    share_out(job.points.size(), 32, [&](std::size_t first, std::size_t count) {
      for (std::size_t i = first; i < first + count; ++i) {
        job.distances.data()[i] = closest(*tree, job.points.data()[i]);
      }
    });
    job.promise = promise;
  };
}

/// The same trees as a Scene has: each volume's, the complement's and the whole model's.
void build(RayBuild& job, Stream& /*stream*/) {
  const std::size_t bytes_before = allocated_bytes();
  const auto rounded = std::make_shared<const RoundedModel>(job.model);
  const auto trees = std::make_shared<std::map<std::optional<std::int32_t>, Tree>>();
  trees->try_emplace(std::nullopt, rounded, std::nullopt);
  trees->try_emplace(complement, rounded, complement);
  for (const Volume& volume : job.model.mesh().volumes) {
    trees->try_emplace(volume.id, rounded, volume.id);
  }
  const std::size_t shared_bytes = std::span(rounded->vertices).size_bytes() +
                                   std::span(job.model.mesh().triangles).size_bytes();
  job.built = {.fire =
                   [trees](Stream&, std::int32_t volume, auto rays) {
                     std::vector<Hit> hits(rays.size());
                     fire_methods().front().fire(trees->at(volume), rays, hits);
                     return hits;
                   },
               .bytes = allocated_bytes() - bytes_before + shared_bytes,
               .promise = promise};
}

}  // namespace
}  // namespace peakline::suite::embree

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  const peakline::Implementation embree =
      suite::peer("embree", peakline::Backend::cpu, RTC_VERSION_STRING);
  registry.prepare<suite::RayFire>(embree, suite::embree::prepare_fire);
  registry.implement<suite::RayBuild>(embree, suite::embree::build);
  registry.prepare<suite::RayClosest>(embree, suite::embree::prepare_closest);
}
