#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/assignment.hpp"
#include "cluster/gate.hpp"
#include "cluster/gathering.hpp"

namespace peakline::detail {

/// In seconds. Nodes that load the program from a busy file system start far apart.
inline constexpr double least_wait_for_start = 30;

struct Order {
  std::string line;
  std::optional<std::size_t> rank;  ///< empty for all
};

/// Rank 0's view of all the ranks, its own among them. It reads no clock and sends nothing itself.
class Coordinator {
 public:
  /// A rank is lost after `patience` seconds of silence, and may come back.
  Coordinator(std::size_t ranks, double patience);

  /// Times are in seconds since it was made. A damaged line is dropped.
  void hear(const std::string& line, double now);

  /// Assigns the devices when all have made their offers, and opens a gate when all wait.
  [[nodiscard]] std::vector<Order> decide(double now);

  /// Tells all to stop, and gives them only a moment more: the launcher will soon kill us.
  [[nodiscard]] Order stop(double now);

  [[nodiscard]] std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

  /// Every rank has ended or is lost.
  [[nodiscard]] bool is_complete() const;
  [[nodiscard]] bool have_all_ended() const;
  [[nodiscard]] const Gathering& gathering() const { return gathering_; }

 private:
  struct Member {
    std::optional<Offer> offer;
    std::optional<Gate> gate;
    std::optional<double> last_heard;
    bool has_ended = false;
    bool is_lost = false;
    bool is_left_out = false;  ///< it was lost when the devices were assigned

    [[nodiscard]] bool is_active() const { return !has_ended && !is_lost && !is_left_out; }
  };

  void find_the_lost(double now);
  [[nodiscard]] std::vector<Order> assign();
  [[nodiscard]] std::vector<Order> open_gate();

  double patience_;
  std::vector<Member> members_;
  Gathering gathering_;
  double last_look_ = 0;
  bool is_called_off_ = false;
  bool has_assigned_ = false;
  std::optional<Gate> opened_;
  std::optional<double> deadline_;
  std::vector<std::string> notices_;
};

}  // namespace peakline::detail
