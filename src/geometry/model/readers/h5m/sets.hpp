#pragma once

// MOAB's entity sets, which give a file's triangles their meaning.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "geometry/model/readers/h5m/hdf5_file.hpp"

namespace peakline::detail {

/// Part of the one space of ids that all entities share. Its bounds are far from overflow.
struct IdRange {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool holds(std::int64_t id) const { return id >= first && id < end; }
  [[nodiscard]] bool empty() const { return end <= first; }
  [[nodiscard]] std::size_t size() const { return empty() ? 0 : row_of(end); }
  [[nodiscard]] std::size_t row_of(std::int64_t id) const {
    return static_cast<std::size_t>(id - first);
  }
  [[nodiscard]] IdRange within(const IdRange& other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
};

/// The ids of a table's rows.
[[nodiscard]] IdRange ids_of(const Hdf5File& file, const std::string& table);

enum class SetKind : std::uint8_t { other, surface, volume, group };

struct EntitySet {
  SetKind kind = SetKind::other;
  std::int32_t user_id = 0;
  std::string name;
  std::array<std::int64_t, 2> senses{};  ///< the set ids of the forward and reverse volume, or 0
  std::vector<IdRange> contents;
  bool has_parents = false;
};

struct EntitySets {
  IdRange ids;
  std::vector<EntitySet> rows;
};

[[nodiscard]] EntitySets read_sets(const Hdf5File& file);

}  // namespace peakline::detail
