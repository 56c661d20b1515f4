#pragma once

// The plain data of ray queries, the same on the host and on every device.

#include <cstdint>

namespace peakline {

struct Vec3 {
  double x, y, z;
};

/// The direction need not have unit length; distances are in the model's units regardless.
struct Ray {
  Vec3 origin;
  Vec3 direction;
};

/// The id of the implicit complement: all space that is in no volume.
inline constexpr std::int32_t complement = 0;

inline constexpr std::uint32_t no_triangle = 0xFFFFFFFFU;

/// A miss has distance infinity, surface 0 and `no_triangle`.
struct Hit {
  double distance;
  std::int32_t surface;
  std::uint32_t triangle;  ///< an index into the model's triangles
};

/// Which way a ray must cross the volume's boundary for the crossing to be a hit.
enum class Orientation : std::uint8_t { exiting, entering, any };

struct Segment {
  double length;
  std::int32_t volume;
  std::int32_t surface;  ///< the one that ends it
};

struct Track {
  std::uint32_t segments;  ///< how many it has, even if fewer could be stored
  std::int32_t lost_in;    ///< a volume whose boundary has a hole on this line; else `complement`
};

}  // namespace peakline
