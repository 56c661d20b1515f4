#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <peakline/error.hpp>
#include <set>

#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "cli/ray_file.hpp"
#include "geometry/host_queries.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t batch_rays = std::size_t{1} << 15U;
constexpr std::size_t most_losses_named = 10;

/// Opposite pairs, so that a point on a surface gets no majority for either side.
constexpr std::array<Vec3, 6> polling_directions{
    {{7, 2, 1}, {-7, -2, -1}, {-2, 7, 1}, {2, -7, -1}, {1, -2, 7}, {-1, 2, -7}}};

class Tracer {
 public:
  Tracer(const Model& model, const Device& device, Console& console)
      : queries_(model, device), console_(&console) {
    for (const Volume& volume : model.mesh().volumes) {
      if (model.measure(volume.id).open_edges != 0) {
        leaky_volumes_.insert(volume.id);
      }
    }
  }

  /// A line of CSV for each ray.
  std::string answer(RayRows rows) {
    find_missing_volumes(rows);
    std::vector<Vec3> origins(rows.rays.size());
    std::ranges::transform(rows.rays, origins.begin(), &Ray::origin);
    const std::vector<Hit> hits = queries_.exits(rows.volumes, rows.rays);
    const std::vector<double> clearances = queries_.clearances(rows.volumes, origins);
    std::string lines;
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const std::int32_t volume = rows.volumes[i];
      if (std::isnan(hits[i].distance)) {
        throw InvalidArgument(fmt::format(
            "row {}: the ray's numbers are too large or too small to trace", rows.row_numbers[i]));
      }
      const bool is_hit = hits[i].triangle != no_triangle;
      // A ray that misses a closed volume was never in it.
      if (!is_hit && leaky_volumes_.contains(volume)) {
        report_loss(rows.row_numbers[i], volume);
      }
      fmt::format_to(std::back_inserter(lines), "{},{},{:.17g},{},{:.17g}\n", volume,
                     hits[i].surface, hits[i].distance,
                     is_hit ? queries_.model().next_volume(volume, hits[i].surface) : complement,
                     clearances[i]);
    }
    return lines;
  }

  [[nodiscard]] std::size_t losses() const { return losses_; }

 private:
  void find_missing_volumes(RayRows& rows) {
    if (std::ranges::count(rows.volumes, volume_not_given) == 0) {
      return;
    }
    std::vector<std::int32_t> found = queries_.volumes_at(rows.rays);
    if (!leaky_volumes_.empty()) {
      poll_leaky_volumes(rows.rays, found);
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
      rows.volumes[i] = rows.volumes[i] == volume_not_given ? found[i] : rows.volumes[i];
    }
  }

  /// A ray that leaves by a hole seems to start outside, which would hide its loss. Most other
  /// directions from its origin still tell the truth.
  void poll_leaky_volumes(const std::vector<Ray>& rays, std::vector<std::int32_t>& found) {
    std::vector<Ray> polls;
    for (const Ray& ray : rays) {
      for (const Vec3& direction : polling_directions) {
        polls.push_back({ray.origin, direction});
      }
    }
    const std::vector<std::int32_t> all_votes = queries_.volumes_at(polls);
    constexpr std::size_t voters = polling_directions.size();
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const auto votes = std::span(all_votes).subspan(i * voters, voters);
      for (const std::int32_t vote : votes) {
        if (found[i] == complement && leaky_volumes_.contains(vote) &&
            std::cmp_greater(std::ranges::count(votes, vote), voters / 2)) {
          found[i] = vote;
        }
      }
    }
  }

  void report_loss(std::size_t row, std::int32_t volume) {
    if (++losses_ <= most_losses_named) {
      const std::string& material = queries_.model().material(volume);
      console_->notice(fmt::format("row {}: the ray is lost in volume {} ({})", row, volume,
                                   material.empty() ? "no material" : material));
    }
  }

  HostQueries queries_;
  Console* console_;
  std::set<std::int32_t> leaky_volumes_;
  std::size_t losses_ = 0;
};

}  // namespace

int trace_command(const TraceOptions& options, Console& console) {
  require_distinct(options.output, options.model);
  require_distinct(options.output, options.rays);
  const Device device(options.device);
  RayFile rays(options.rays);
  OutputFile output(options.output, console);
  const Model model = Model::load(options.model);
  Tracer tracer(model, device, console);

  // The header waits for the first batch, so that a small file with a bad row prints nothing.
  std::string header = "volume,surface,distance,next_volume,closest\n";
  for (bool has_more = true; has_more; header.clear()) {
    RayRows rows = rays.read(batch_rays, model);
    has_more = rows.rays.size() == batch_rays;
    output.write(header + tracer.answer(std::move(rows)));
  }
  output.finish();

  if (tracer.losses() == 0) {
    return exit_fine;
  }
  console.notice(fmt::format("{} {} lost; `peakline model` shows which volumes have holes",
                             tracer.losses(), tracer.losses() == 1 ? "ray is" : "rays are"));
  return exit_finding;
}

}  // namespace peakline::detail
