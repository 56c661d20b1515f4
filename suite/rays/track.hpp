#pragma once

#include <peakline/benchmark.hpp>
#include <peakline/model.hpp>
#include <span>
#include <vector>

#include "rays/tally.hpp"

namespace peakline::suite {

/// Every volume along each of many uniformly random lines through the whole model.
struct RayTrack {
  Model model;
  Span<const Ray> rays;
  Span<Track> tracks;
  Span<Segment> segments;  ///< for each ray, as many places as the longest track needs

  explicit RayTrack(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(crossings_)}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] std::size_t places() const { return segments.size() / rays.size(); }
  [[nodiscard]] Mismatch check_ends(std::span<const Track> all) const;
  [[nodiscard]] Mismatch check_sample(Stream& stream) const;
  [[nodiscard]] Mismatch check_sizes(const std::vector<Tally>& lengths) const;

  /// The tracks' lengths in each volume, in the model's order.
  [[nodiscard]] std::vector<Tally> tally_lengths(Stream& stream, std::span<const Track> all) const;

  Case* setup_;
  double radius_ = 0;  ///< of the ball that the lines meet
  std::size_t crossings_ = 0;
};

}  // namespace peakline::suite
