#pragma once

// Random points and rays. Each depends on its index alone, so every device gets the same ones.

#include <functional>
#include <peakline/benchmark.hpp>
#include <span>

#include "rays/vectors.hpp"

namespace peakline::suite {

[[nodiscard]] Vec3 isotropic_direction(std::size_t index);
[[nodiscard]] Vec3 point_in(const Box& box, std::size_t index);

/// Of all lines that meet the ball each is as likely. The ray starts outside it.
[[nodiscard]] Ray line_through_ball(const Vec3& centre, double radius, std::size_t index);

/// Calls `take(first_index, points)` with runs of `count` points in all, spread evenly through
/// the case's volume, which lies in `box`.
void spread_through_volume(const Case& setup, const Box& box, std::size_t count,
                           const std::function<void(std::size_t, std::span<const Vec3>)>& take);

/// Fills `to` with `value_at(index)`, which is called from several threads.
template <class T, class ValueAt>
void upload_each(Stream& stream, Span<T> to, std::vector<T>& staging, const ValueAt& value_at) {
  staging.resize(to.size());
  cpu::parallel_for(to.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      staging[i] = value_at(i);
    }
  });
  upload(stream, staging, to);
}

}  // namespace peakline::suite
