#pragma once

// Each call answers its queries on the calling thread.

#include <span>
#include <string_view>

#include "peers/embree/tree.hpp"

namespace peakline::suite::embree {

/// One of Embree's ways to take rays, whose directions have unit length.
struct Method {
  std::string_view name;
  void (*fire)(const Tree&, std::span<const Ray>, std::span<Hit>);
};

/// Single rays come first.
[[nodiscard]] std::vector<Method> fire_methods();

[[nodiscard]] double closest(const Tree& tree, const Vec3& point);

}  // namespace peakline::suite::embree
