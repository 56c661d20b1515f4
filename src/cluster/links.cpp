#include <fstream>
#include <peakline/detail/shared_library.hpp>
#include <peakline/error.hpp>

#include "cluster/link.hpp"
#include "cluster/spool.hpp"
#include "support/private_folder.hpp"

namespace peakline::detail {
namespace {

/// Follows a file that another process adds lines to.
struct Tail {
  std::filesystem::path path;
  std::streamoff read = 0;

  /// It opens the file each time, since NFS promises nothing new to a file that stays open.
  void take(std::vector<std::string>& lines) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(read);
    for (std::string line; std::getline(file, line) && !file.eof();) {
      read += std::ssize(line) + 1;
      lines.push_back(line);
    }
  }
};

class FileLink final : public Link {
 public:
  FileLink(const std::filesystem::path& folder, std::size_t ranks)
      : folder_(folder), ranks_(ranks), orders_{.path = folder / "orders"} {}

  void send_report(const std::string& /*line*/) override {}

  std::vector<std::string> take_reports() override {
    while (spools_.size() < ranks_) {
      spools_.push_back({.path = spool_file(folder_, spools_.size())});
    }
    std::vector<std::string> lines;
    for (Tail& spool : spools_) {
      spool.take(lines);
    }
    return lines;
  }

  void send_order(const std::string& line, std::optional<std::size_t> /*rank*/) override {
    static_cast<void>(append_to(orders_.path, line));  // if it fails, the others go on alone
  }

  std::vector<std::string> take_orders() override {
    std::vector<std::string> lines;
    orders_.take(lines);
    return lines;
  }

  /// All the ranks together look at most 5000 times a second.
  [[nodiscard]] std::chrono::milliseconds polling_period() const override {
    return std::chrono::milliseconds(5 + ranks_ / 5);
  }

 private:
  std::filesystem::path folder_;
  std::size_t ranks_;
  Tail orders_;
  std::vector<Tail> spools_;
};

}  // namespace

std::unique_ptr<Link> open_file_link(const std::filesystem::path& folder, std::size_t ranks) {
  return std::make_unique<FileLink>(folder, ranks);
}

std::unique_ptr<Link> open_mpi_link(const Launch& launch) {
  const std::filesystem::path file = private_folder() / "mpi.link";
  std::error_code absent;
  if (!std::filesystem::exists(file, absent)) {
    throw Unsupported("this build has no MPI");
  }
  const SharedLibrary library("MPI", {file.c_str()});
  std::unique_ptr<Link> link(
      PEAKLINE_FUNCTION_OF(library, peakline_open_mpi)(launch.rank, launch.ranks));
  if (link == nullptr) {
    throw Unsupported("this launcher does not start our MPI");
  }
  return link;
}

}  // namespace peakline::detail
