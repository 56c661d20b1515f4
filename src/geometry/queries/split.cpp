#include "geometry/queries/split.hpp"

#include <algorithm>
#include <cstddef>

#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

using Int4 = int __attribute__((vector_size(16)));

struct Bin {
  Box box;
  std::size_t count = 0;

  void add(const Bin& other) {
    box.add(other.box);
    count += other.count;
  }

  /// Leaves cost by the node, which holds four; that keeps the lowest nodes full.
  [[nodiscard]] float cost() const {
    return box.half_area() * static_cast<float>(divide_up(count, 4));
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
    return __builtin_convertvector((leaf.box.doubled_centre() - low_) * per_unit_, Int4);
  }

 private:
  Float4 low_;
  Float4 per_unit_{};
};

struct Cut {
  float cost = Box::infinity;
  std::size_t axis = 0;
  int first_bin_above = 0;
};

template <std::size_t BinCount>
void improve_cut(const std::array<Bin, BinCount>& bins, std::size_t axis, std::size_t total,
                 Cut& best) {
  std::array<float, BinCount> cost_above{};
  Bin above;
  for (std::size_t bin = BinCount - 1; bin > 0; --bin) {
    above.add(bins[bin]);
    cost_above[bin] = above.cost();
  }
  Bin below;
  for (std::size_t bin = 1; bin < BinCount; ++bin) {
    below.add(bins[bin - 1]);
    const float cost = below.cost() + cost_above[bin];
    if (below.count != 0 && below.count != total && cost < best.cost) {
      best = {.cost = cost, .axis = axis, .first_bin_above = static_cast<int>(bin)};
    }
  }
}

std::array<Cluster, 2> parts_at(std::span<Leaf> leaves, std::size_t count) {
  return {cluster_of(leaves.first(count)), cluster_of(leaves.subspan(count))};
}

template <std::size_t BinCount>
std::array<Cluster, 2> split_with_bins(const Cluster& cluster) {
  const Binning<BinCount> binning(cluster.doubled_centres);
  std::array<std::array<Bin, BinCount>, 3> bins;
  for (const Leaf& leaf : cluster.leaves) {
    const Int4 places = binning.bins_of(leaf);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bins[axis][static_cast<std::size_t>(places[axis])].add({.box = leaf.box, .count = 1});
    }
  }
  Cut cut;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    improve_cut(bins[axis], axis, cluster.leaves.size(), cut);
  }
  if (cut.first_bin_above == 0) {  // the centres coincide
    return split_in_half(cluster);
  }
  const auto upper = std::ranges::partition(cluster.leaves, [&](const Leaf& leaf) {
    return binning.bins_of(leaf)[cut.axis] < cut.first_bin_above;
  });
  return parts_at(cluster.leaves, cluster.leaves.size() - upper.size());
}

}  // namespace

Cluster cluster_of(std::span<Leaf> leaves) {
  Box box;
  Box doubled_centres;
  for (const Leaf& leaf : leaves) {
    box.add(leaf.box);
    doubled_centres.add({.low = leaf.box.doubled_centre(), .high = leaf.box.doubled_centre()});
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
                           [&](const Leaf& leaf) { return leaf.box.doubled_centre()[axis]; });
  return parts_at(cluster.leaves, half);
}

}  // namespace peakline::detail
