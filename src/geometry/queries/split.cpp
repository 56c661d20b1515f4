#include "geometry/queries/split.hpp"

#include <algorithm>
#include <cstddef>

namespace peakline::detail {
namespace {

using Int4 = int __attribute__((vector_size(16)));

/// The bins of one number on all three axes. Each axis has a lane of the counts and of the costs.
struct Bins {
  std::array<Box, 3> boxes;
  Int4 counts{};

  void add(const Bins& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      boxes[axis].add(other.boxes[axis]);
    }
    counts += other.counts;
  }

  /// Leaves cost by the node, which holds four; that keeps the lowest nodes full. NaN with none.
  [[nodiscard]] Float4 costs() const {
    const Float4 a = boxes[0].high - boxes[0].low;
    const Float4 b = boxes[1].high - boxes[1].low;
    const Float4 c = boxes[2].high - boxes[2].low;
    const Float4 x{a[0], b[0], c[0], c[0]};
    const Float4 y{a[1], b[1], c[1], c[1]};
    const Float4 z{a[2], b[2], c[2], c[2]};
    return (x * y + y * z + z * x) * __builtin_convertvector((counts + 3) >> 2, Float4);
  }
};

template <std::size_t BinCount>
class Binning {
 public:
  explicit Binning(const Box& doubled_centres) : low_(doubled_centres.low) {
    const Float4 extent = doubled_centres.high - low_;
    constexpr float just_under_all = 0.999F * BinCount;
    constexpr float least_extent = 1e-30F;
    for (int axis = 0; axis < 3; ++axis) {
      per_unit_[axis] = extent[axis] > least_extent ? just_under_all / extent[axis] : 0;
    }
  }

  [[nodiscard]] Int4 bins_of(const Leaf& leaf) const {
    return __builtin_convertvector((leaf.box().doubled_centre() - low_) * per_unit_, Int4);
  }

 private:
  Float4 low_;
  Float4 per_unit_{};
};

struct Cut {
  std::size_t axis = 0;
  int first_bin_above = 0;  ///< 0 if no cut has leaves on both sides
};

template <std::size_t BinCount>
Cut cheapest_cut(const std::array<Bins, BinCount>& bins) {
  std::array<Float4, BinCount> costs_above;
  Bins above;
  for (std::size_t bin = BinCount - 1; bin > 0; --bin) {
    above.add(bins[bin]);
    costs_above[bin] = above.costs();
  }
  Bins below;
  Float4 least = Box{}.low;
  Int4 firsts{};
  for (std::size_t bin = 1; bin < BinCount; ++bin) {
    below.add(bins[bin - 1]);
    const Float4 costs = below.costs() + costs_above[bin];
    firsts = costs < least ? static_cast<int>(bin) : firsts;
    least = costs < least ? costs : least;
  }
  std::size_t axis = least[1] < least[0] ? 1 : 0;
  axis = least[2] < least[axis] ? 2 : axis;
  return {.axis = axis, .first_bin_above = firsts[axis]};
}

std::array<Cluster, 2> parts_at(std::span<Leaf> leaves, std::size_t count) {
  return {cluster_of(leaves.first(count)), cluster_of(leaves.subspan(count))};
}

template <std::size_t BinCount>
std::array<Cluster, 2> split_with_bins(const Cluster& cluster) {
  const Binning<BinCount> binning(cluster.doubled_centres);
  std::array<Bins, BinCount> bins;
  for (const Leaf& leaf : cluster.leaves) {
    const Int4 places = binning.bins_of(leaf);
    const Box box = leaf.box();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Bins& own = bins[static_cast<unsigned>(places[axis])];
      own.boxes[axis].add(box);
      own.counts += Int4{axis == 0, axis == 1, axis == 2, 0};
    }
  }
  const Cut cut = cheapest_cut(bins);
  if (cut.first_bin_above == 0) {  // the centres coincide
    return split_in_half(cluster);
  }
  // Every leaf is swapped, which costs less than the branches that nothing could predict.
  Leaf* first_above = cluster.leaves.data();
  for (Leaf& leaf : cluster.leaves) {
    const Leaf own = leaf;
    leaf = *first_above;
    *first_above = own;
    first_above += binning.bins_of(own)[cut.axis] < cut.first_bin_above ? 1 : 0;
  }
  return parts_at(cluster.leaves, static_cast<std::size_t>(first_above - cluster.leaves.data()));
}

}  // namespace

Cluster cluster_of(std::span<Leaf> leaves) {
  Box box;
  Box doubled_centres;
  for (const Leaf& leaf : leaves) {
    box.add(leaf.box());
    doubled_centres.add({.low = leaf.box().doubled_centre(), .high = leaf.box().doubled_centre()});
  }
  return {.leaves = leaves, .box = box, .doubled_centres = doubled_centres};
}

std::array<Cluster, 2> split_by_area(const Cluster& cluster) {
  // Most splits are of a few leaves, where sweeping many empty bins would be most of the work.
  return cluster.leaves.size() <= 32 ? split_with_bins<8>(cluster) : split_with_bins<32>(cluster);
}

std::array<Cluster, 2> split_in_half(const Cluster& cluster) {
  const Float4 extent = cluster.doubled_centres.high - cluster.doubled_centres.low;
  const int axis =
      std::ranges::max({0, 1, 2}, {}, [&](int candidate) { return extent[candidate]; });
  const std::size_t half = cluster.leaves.size() / 2;
  std::ranges::nth_element(cluster.leaves,
                           cluster.leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](const Leaf& leaf) { return leaf.box().doubled_centre()[axis]; });
  return parts_at(cluster.leaves, half);
}

}  // namespace peakline::detail
