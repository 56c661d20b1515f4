#include "rays/track.hpp"

#include <fmt/format.h>

#include <mutex>
#include <numbers>

#include "rays/axes.hpp"
#include "rays/brute_force.hpp"
#include "rays/models.hpp"
#include "rays/sample.hpp"
#include "rays/sources.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

double length_in(std::int32_t volume, std::span<const Segment> track) {
  double sum = 0;
  for (const Segment& segment : track) {
    sum += segment.volume == volume ? segment.length : 0;
  }
  return sum;
}

/// A track scores once in each volume, however often it enters: only tracks are independent.
void score(const std::vector<Volume>& volumes, std::span<const Segment> track,
           std::vector<Tally>& lengths) {
  for (std::size_t i = 0; i < track.size(); ++i) {
    const std::int32_t id = track[i].volume;
    const auto volume = std::ranges::lower_bound(volumes, id, {}, &Volume::id);
    if (volume != volumes.end() && volume->id == id &&
        std::ranges::count(track.first(i), id, &Segment::volume) == 0) {
      lengths[static_cast<std::size_t>(volume - volumes.begin())].add(length_in(id, track));
    }
  }
}

}  // namespace

RayTrack::RayTrack(Case& setup)
    : model(model_of(setup)), tracks(setup.output<Track>(setup.size("rays"))), setup_(&setup) {
  for (const Volume& volume : model.mesh().volumes) {
    require_closed(model, volume.id);
  }
  const Vec3 centre = box_of(model).centre();
  for (const Vec3& vertex : model.mesh().vertices) {
    radius_ = std::max(radius_, length(vertex - centre));
  }
  rays = setup.input<Ray>(
      tracks.size(), [&](std::size_t index) { return line_through_ball(centre, radius_, index); });

  // A first pass finds how much work there is, and how much room it needs.
  std::size_t longest = 1;
  {
    const Buffer<Segment> first_segments(setup.stream().device(), rays.size());
    track(setup.stream(), scene_of(setup), rays, tracks, first_segments);
    for (const Track& one : download(setup.stream(), tracks)) {
      crossings_ += one.segments;
      longest = std::max<std::size_t>(longest, one.segments);
    }
  }
  segments = setup.output<Segment>(rays.size() * longest);
  setup.counter("crossings", static_cast<std::int64_t>(crossings_));
}

Mismatch RayTrack::check(Stream& stream) const {
  const std::vector<Track> all = download(stream, tracks);
  if (Mismatch mismatch = check_ends(all)) {
    return mismatch;
  }
  if (Mismatch mismatch = check_sample(stream)) {
    return mismatch;
  }
  return check_sizes(tally_lengths(stream, all));
}

Mismatch RayTrack::check_ends(std::span<const Track> all) const {
  const auto is_lost = [](const Track& one) { return one.lost_in != complement; };
  const std::int64_t lost = std::ranges::count_if(all, is_lost);
  setup_->counter("lost", lost);
  if (lost != 0) {
    const auto first = std::ranges::find_if(all, is_lost);
    return fmt::format("{} of {} tracks are lost, the first being {} in volume {}", lost,
                       all.size(), first - all.begin(), first->lost_in);
  }
  std::size_t stored = 0;
  for (const Track& one : all) {
    if (one.segments > places()) {
      return fmt::format("a track has {} segments, and none had over {}", one.segments, places());
    }
    stored += one.segments;
  }
  if (stored != crossings_) {
    return fmt::format("the tracks make {} crossings, not {}", stored, crossings_);
  }
  return std::nullopt;
}

Mismatch RayTrack::check_sample(Stream& stream) const {
  const Sample sample(rays.size(), 2 * model.mesh().triangles.size(), setup_->effort());
  const std::vector<Ray> asked = sample.fetch(stream, rays);
  const std::vector<Track> ends = sample.fetch(stream, tracks);
  const std::vector<Segment> answered = sample.fetch(stream, segments, places());
  const double error = allowed_error(model, Precision::f64);
  for (const Volume& volume : model.mesh().volumes) {
    const Boundary boundary = boundary_of(model, volume.id);
    Mismatch mismatch = sample.check([&](std::size_t i) -> Mismatch {
      const double found =
          length_in(volume.id, std::span(answered).subspan(i * places(), ends[i].segments));
      const std::optional<Chord> expected = chord(boundary, asked[i], error);
      if (!expected || std::abs(found - expected->length) <= expected->error) {
        return std::nullopt;
      }
      return fmt::format("its length in volume {} is {}, not {}", volume.id, found,
                         expected->length);
    });
    if (mismatch) {
      return mismatch;
    }
  }
  return std::nullopt;
}

std::vector<Tally> RayTrack::tally_lengths(Stream& stream, std::span<const Track> all) const {
  const std::vector<Volume>& volumes = model.mesh().volumes;
  const std::size_t batch = std::min(all.size(), (std::size_t{1} << 21U) / places() + 1);
  std::vector<Segment> staging(batch * places());
  std::vector<Tally> lengths(volumes.size());
  std::mutex mutex;
  for (std::size_t done = 0; done < all.size(); done += batch) {
    const std::size_t count = std::min(batch, all.size() - done);
    const std::span<Segment> some = std::span(staging).first(count * places());
    download(stream, segments.subspan(done * places(), some.size()), some);
    cpu::parallel_for(count, [&](std::size_t first, std::size_t last) {
      std::vector<Tally> own(volumes.size());
      for (std::size_t i = first; i < last; ++i) {
        score(volumes, some.subspan(i * places(), all[done + i].segments), own);
      }
      const std::scoped_lock lock(mutex);
      for (std::size_t i = 0; i < own.size(); ++i) {
        lengths[i].sum += own[i].sum;
        lengths[i].squares += own[i].squares;
      }
    });
  }
  return lengths;
}

// The mean length of a random line in a volume is its size over the area that the lines cover.
Mismatch RayTrack::check_sizes(const std::vector<Tally>& lengths) const {
  const double disc = std::numbers::pi * radius_ * radius_;
  double worst = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::int32_t id = model.mesh().volumes[i].id;
    const double size = model.measure(id).volume;
    const double estimate = lengths[i].sum / static_cast<double>(rays.size()) * disc;
    if (!lengths[i].agrees_with(size / disc, rays.size(), 2 * radius_)) {
      return fmt::format("the tracks give volume {} a size of {:.6g}, not {:.6g}", id, estimate,
                         size);
    }
    worst = size > 0 ? std::max(worst, std::abs(estimate / size - 1)) : worst;
  }
  setup_->counter("worst_size_error", worst);
  return std::nullopt;
}

void register_ray_track(Registry& registry) {
  constexpr std::size_t places_in_tokamak = 40;
  registry.benchmark<RayTrack>("ray.track")
      .summary("The volumes along each of many random lines through a model")
      .counts("a crossing")
      .tunes_library("rays", {Backend::cuda, Backend::opencl})
      .axis(model_axis())
      .axis(count_axis("rays", {.quick = 5'000,
                                .common = 20'000,
                                .large = 2'000'000,
                                .bytes_each = places_in_tokamak * sizeof(Segment)}));
  for (const Backend backend : built_backends()) {
    registry.prepare<RayTrack>(ours(backend), [](RayTrack& job, Case& setup) {
      return [&job, scene = scene_of(setup)](Stream& stream) {
        track(stream, scene, job.rays, job.tracks, job.segments);
      };
    });
  }
}

}  // namespace peakline::suite
