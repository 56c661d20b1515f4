#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cluster/launcher.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// Carries lines of text: reports to rank 0, and orders from it. No call waits for another rank,
/// since any of them may be dead. One thread makes it and uses it.
class Link : Pinned {
 public:
  Link() = default;
  virtual ~Link() = default;

  /// The line is in this rank's spool already.
  virtual void send_report(const std::string& line) = 0;
  [[nodiscard]] virtual std::vector<std::string> take_reports() = 0;

  /// With no rank it is for all, the sender too. Others than `rank` may get it as well.
  virtual void send_order(const std::string& line, std::optional<std::size_t> rank) = 0;
  [[nodiscard]] virtual std::vector<std::string> take_orders() = 0;

  /// How often a rank that waits may look.
  [[nodiscard]] virtual std::chrono::milliseconds polling_period() const = 0;

  /// It may wait for all the others, so it is called only if all are known to be alive.
  virtual void close() {}
};

/// Through the job's spool folder, which every rank must see.
[[nodiscard]] std::unique_ptr<Link> open_file_link(const std::filesystem::path& folder,
                                                   std::size_t ranks);

/// It waits for all the ranks. Throws Unsupported, with the cause, if MPI cannot be used.
[[nodiscard]] std::unique_ptr<Link> open_mpi_link(const Launch& launch);

}  // namespace peakline::detail

/// In the one library that is linked to MPI. Null if this launcher is not one of that MPI's.
extern "C" peakline::detail::Link* peakline_open_mpi(std::size_t rank, std::size_t ranks);
