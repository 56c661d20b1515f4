#include "geometry/render/shader.hpp"

#include <numeric>

namespace peakline::detail::render {
namespace {

constexpr std::int32_t all_solids = 1;
constexpr int samples_a_batch = 1 << 16;

// The samples of a pixel share out one fixed set of sky directions. Random ones would leave noise,
// which also swells the file.
constexpr std::size_t phase_count =
    std::size_t{Canvas::samples_across_pixel} * Canvas::samples_across_pixel;
constexpr std::size_t sky_directions = 12 * phase_count;
constexpr double sky_reach = 0.07;  // of the model's diagonal

constexpr Vec3 key_light{-0.45, 0.62, 0.64};  // right, up, towards the viewer

}  // namespace

Shader::Shader(HostQueries& scene, const Device& device, const Looks& looks, const Cut& cut,
               const Camera& camera, const Extent& extent)
    : scene_(&scene),
      looks_(&looks),
      cut_(&cut),
      camera_(&camera),
      reach_(sky_reach * extent.diagonal()) {
  const Mesh& whole = scene.model().mesh();
  Mesh mesh;
  mesh.vertices = whole.vertices;
  mesh.volumes = {{all_solids, ""}};
  for (const Surface& surface : whole.surfaces) {
    if (looks.borders_a_solid(surface)) {
      solid_surfaces_.push_back(surface);
      mesh.surfaces.push_back({static_cast<std::int32_t>(solid_surfaces_.size()), all_solids,
                               complement, mesh.triangles.size(), surface.triangle_count});
      const Triangle* first = whole.triangles.data() + surface.first_triangle;
      mesh.triangles.insert(mesh.triangles.end(), first, first + surface.triangle_count);
    }
  }
  if (!mesh.triangles.empty()) {
    solids_.emplace(Model(std::move(mesh)), device);
  }
}

void Shader::paint(int width, Canvas& canvas) {
  constexpr int across = Canvas::samples_across_pixel;
  const int rows = std::max(1, samples_a_batch / width);
  for (int top = 0; top < canvas.height(); top += rows) {
    std::vector<Ray> rays;
    std::vector<Sample*> samples;
    std::vector<std::size_t> phases;
    for (int y = top; y < std::min(top + rows, canvas.height()); ++y) {
      for (int x = 0; x < width; ++x) {
        rays.push_back(camera_->ray_through(x + 0.5, y + 0.5));
        samples.push_back(&canvas.at(x, y));
        phases.push_back(static_cast<std::size_t>(y % across * across + x % across));
      }
    }
    const std::vector<Spot> spots = look_along(rays);
    const std::vector<double> open_shares = openness(rays, spots, phases);
    std::vector<Rgb> colours(rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
      colours[i] =
          spots[i].volume != complement ? colour_of(spots[i], open_shares[i]) : samples[i]->colour;
    }
    tint(rays, spots, colours);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      *samples[i] = {colours[i], static_cast<float>(spots[i].distance / camera_->sample_width()),
                     spots[i].volume};
    }
  }
}

std::vector<Hit> Shader::solid_hits(const std::vector<Ray>& rays,
                                    const std::vector<double>& limits) {
  return solids_ ? solids_->crossings(all_solids, rays, limits)
                 : std::vector(rays.size(), Hit{endless, 0, no_triangle});
}

Shader::Spot Shader::spot_of(const Hit& hit, const Ray& ray) const {
  if (!solids_ || hit.triangle == no_triangle) {
    return {};
  }
  const Surface& surface = solid_surfaces_[static_cast<std::size_t>(hit.surface) - 1];
  const Vec3 normal = solids_->model().normal(all_solids, hit.triangle);
  const bool meets_front = dot(normal, ray.direction) < 0;
  const std::int32_t behind = meets_front ? surface.forward_volume : surface.reverse_volume;
  const std::int32_t before = meets_front ? surface.reverse_volume : surface.forward_volume;
  return {hit.distance, meets_front ? normal : -1 * normal,
          looks_->solids.contains(behind) ? behind : before};
}

/// A ray stops at a solid before the cut, on the cut face where it leaves the cut, or beyond.
std::vector<Shader::Spot> Shader::look_along(const std::vector<Ray>& rays) {
  std::vector<Gap> gaps(rays.size());
  std::vector<double> limits(rays.size());
  std::ranges::transform(rays, gaps.begin(), [&](const Ray& ray) { return cut_->gap_along(ray); });
  std::ranges::transform(gaps, limits.begin(), &Gap::start);
  const std::vector<Hit> before = solid_hits(rays, limits);

  std::vector<Spot> spots(rays.size());
  std::vector<std::size_t> owners;
  std::vector<Ray> resumed;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    spots[i] = spot_of(before[i], rays[i]);
    if (spots[i].volume == complement && gaps[i].end < endless) {
      owners.push_back(i);
      resumed.push_back({point_at(rays[i], gaps[i].end), rays[i].direction});
    }
  }
  const std::vector<std::int32_t> volumes = scene_->volumes_at(resumed);
  const std::vector<Hit> beyond = solid_hits(resumed, std::vector(resumed.size(), endless));
  for (std::size_t k = 0; k < owners.size(); ++k) {
    const auto solid = looks_->solids.find(volumes[k]);
    const Gap& gap = gaps[owners[k]];
    Spot& spot = spots[owners[k]];
    spot = solid != looks_->solids.end() && solid->second.is_closed
               ? Spot{0, gap.end_normal, volumes[k], true}
               : spot_of(beyond[k], resumed[k]);
    spot.distance += gap.end;
  }
  return spots;
}

std::vector<bool> Shader::are_blocked(const std::vector<Ray>& rays) {
  std::vector<Ray> pieces;
  std::vector<double> limits;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Gap gap = cut_->gap_along(rays[i]);
    for (const auto& [start, end] :
         {std::pair(0.0, std::min(gap.start, reach_)), {gap.end, reach_}}) {
      if (start < end) {
        pieces.push_back({point_at(rays[i], start), rays[i].direction});
        limits.push_back(end - start);
        owners.push_back(i);
      }
    }
  }
  std::vector<bool> blocked(rays.size());
  const std::vector<Hit> hits = solid_hits(pieces, limits);
  for (std::size_t k = 0; k < hits.size(); ++k) {
    blocked[owners[k]] = blocked[owners[k]] || hits[k].triangle != no_triangle;
  }
  return blocked;
}

/// The share of the sky's light that reaches each spot past the solids near it.
std::vector<double> Shader::openness(const std::vector<Ray>& rays, const std::vector<Spot>& spots,
                                     const std::vector<std::size_t>& phases) {
  std::vector<Vec3> sky;
  sky.reserve(sky_directions);
  for (std::size_t i = 0; i < sky_directions; ++i) {
    sky.push_back(spread_direction(i, sky_directions));
  }
  std::vector<Ray> probes;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (spots[i].volume == complement || spots[i].is_on_cut_face) {
      continue;
    }
    const Vec3 lifted =
        point_at(rays[i], spots[i].distance) + camera_->sample_width() * spots[i].normal;
    for (std::size_t k = phases[i]; k < sky.size(); k += phase_count) {
      if (dot(sky[k], spots[i].normal) > 0.1) {
        probes.push_back({lifted, sky[k]});
        owners.push_back(i);
      }
    }
  }
  // Weighted by their cosines, a quarter of a sample's directions make up the whole sky.
  constexpr double weight = 4.0 * phase_count / sky_directions;
  const std::vector<bool> blocked = are_blocked(probes);
  std::vector<double> shares(rays.size(), 1);
  for (std::size_t k = 0; k < probes.size(); ++k) {
    shares[owners[k]] -=
        blocked[k] ? weight * dot(probes[k].direction, spots[owners[k]].normal) : 0;
  }
  return shares;
}

Rgb Shader::colour_of(const Spot& spot, double open_share) const {
  const Rgb& paint = looks_->solids.at(spot.volume).colour;
  const double key = std::max(0.0, dot(spot.normal, camera_->direction(key_light)));
  if (spot.is_on_cut_face) {
    return lit(paint, 0.72 + 0.34 * key);  // near the legend's colour, whichever way it faces
  }
  const double head_on = dot(spot.normal, camera_->direction({0, 0, 1}));
  const double shade = 0.25 + 0.75 * std::max(open_share, 0.0);
  const Vec3 halfway = unit(camera_->direction(key_light + Vec3{0, 0, 1}));
  const double gloss = std::pow(std::max(0.0, dot(spot.normal, halfway)), 40);
  return lit(mix(lit(paint, 0.08 + 0.14 * head_on + 0.62 * key), white, 0.16 * gloss), shade);
}

/// The highlight is left whole, as glass that shows most where it is seen edge on.
void Shader::tint(std::vector<Ray> rays, const std::vector<Spot>& spots,
                  std::vector<Rgb>& colours) {
  constexpr int most_panes = 4;
  const Rgb glass = from_hex(highlight_colour);
  const double step = camera_->sample_width() / 4;
  std::vector<std::size_t> owners(looks_->highlight != complement ? rays.size() : 0);
  std::iota(owners.begin(), owners.end(), std::size_t{0});
  // A wall that the glass lies against keeps its own colour.
  std::vector<double> limits(rays.size());
  std::ranges::transform(spots, limits.begin(), [&](const Spot& at) { return at.distance - step; });
  for (int pane = 0; pane < most_panes && !owners.empty(); ++pane) {
    const std::vector<Hit> hits = scene_->crossings(looks_->highlight, rays, limits);
    std::size_t kept = 0;
    for (std::size_t k = 0; k < hits.size(); ++k) {
      if (hits[k].triangle == no_triangle) {
        continue;
      }
      const Vec3 normal = scene_->model().normal(looks_->highlight, hits[k].triangle);
      const double edge_on = 1 - std::abs(dot(normal, rays[k].direction));
      const double key = std::abs(dot(normal, camera_->direction(key_light)));
      colours[owners[k]] = mix(colours[owners[k]], lit(glass, 0.35 + 0.5 * key + 0.5 * edge_on),
                               0.17 + 0.65 * edge_on * edge_on);
      owners[kept] = owners[k];
      rays[kept] = {point_at(rays[k], hits[k].distance + step), rays[k].direction};
      limits[kept++] = limits[k] - hits[k].distance - step;
    }
    owners.resize(kept);
    rays.resize(kept);
    limits.resize(kept);
  }
}

}  // namespace peakline::detail::render
