// The only code that calls MPI. It is a library of its own, loaded only under a launcher.

#include <mpi.h>

#include <cstdlib>
#include <list>
#include <set>
#include <thread>
#include <utility>

#include "cluster/link.hpp"

namespace peakline::detail {
namespace {

constexpr int report_tag = 1;
constexpr int order_tag = 2;

/// Started by another kind of launcher, MPI aborts, or makes each process a world of its own.
bool is_own_launcher() {
  const auto has = [](const char* name) { return std::getenv(name) != nullptr; };
#ifdef OPEN_MPI
  return has("PMIX_RANK");
#else
  return has("PMI_RANK");
#endif
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests are tested later, never waited for

/// Even a receive that has been probed would wait for a sender that stops half-way, so every
/// transfer is a request that is only ever tested.
class MpiLink final : public Link {
 public:
  explicit MpiLink(int ranks) : ranks_(ranks) {}

  void send_report(const std::string& line) override {
    send(std::make_shared<std::string>(line), 0, report_tag);
  }

  void send_order(const std::string& line, std::optional<std::size_t> rank) override {
    const auto text = std::make_shared<std::string>(line);
    for (int other = 0; other < ranks_; ++other) {
      if (!rank || std::cmp_equal(*rank, other)) {
        send(text, other, order_tag);
      }
    }
  }

  std::vector<std::string> take_reports() override { return take(report_tag, reports_); }
  std::vector<std::string> take_orders() override { return take(order_tag, orders_); }

  [[nodiscard]] std::chrono::milliseconds polling_period() const override {
    return std::chrono::milliseconds(2);
  }

  /// Late signs of life may still be on their way, so it goes on receiving until all are here.
  void close() override {
    Transfer barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier.request);
    while (!is_done(barrier)) {
      static_cast<void>(take_reports());
      static_cast<void>(take_orders());
      std::this_thread::sleep_for(polling_period());
    }
    MPI_Finalize();
  }

 private:
  struct Transfer {
    std::shared_ptr<std::string> text;
    int peer = 0;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// One that has failed is done too; its rank's silence tells of it.
  static bool is_done(Transfer& transfer) {
    int done = 0;
    return MPI_Test(&transfer.request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS || done != 0;
  }

  void send(const std::shared_ptr<std::string>& text, int rank, int tag) {
    Transfer& transfer = sends_.emplace_back(Transfer{.text = text, .peer = rank});
    MPI_Isend(text->data(), static_cast<int>(text->size()), MPI_CHAR, rank, tag, MPI_COMM_WORLD,
              &transfer.request);
  }

  std::vector<std::string> take(int tag, std::list<Transfer>& arriving) {
    sends_.remove_if([](Transfer& transfer) { return is_done(transfer); });
    int found = 0;
    MPI_Status status{};
    while (MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, &status) == MPI_SUCCESS &&
           found != 0) {
      int size = 0;
      MPI_Get_count(&status, MPI_CHAR, &size);
      Transfer& transfer = arriving.emplace_back(
          Transfer{.text = std::make_shared<std::string>(static_cast<std::size_t>(size), '\0'),
                   .peer = status.MPI_SOURCE});
      MPI_Irecv(transfer.text->data(), size, MPI_CHAR, transfer.peer, tag, MPI_COMM_WORLD,
                &transfer.request);
    }
    std::vector<std::string> lines;
    std::set<int> held_up;  // a rank's lines keep their order
    for (auto transfer = arriving.begin(); transfer != arriving.end();) {
      if (!held_up.contains(transfer->peer) && is_done(*transfer)) {
        lines.push_back(std::move(*transfer->text));
        transfer = arriving.erase(transfer);
      } else {
        held_up.insert((transfer++)->peer);
      }
    }
    return lines;
  }

  int ranks_;
  std::list<Transfer> sends_;
  std::list<Transfer> reports_;
  std::list<Transfer> orders_;
};

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace
}  // namespace peakline::detail

peakline::detail::Link* peakline_open_mpi(std::size_t rank, std::size_t ranks) {
  int threading = 0;
  if (!peakline::detail::is_own_launcher() ||
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS) {
    return nullptr;
  }
  int own_rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (std::cmp_not_equal(own_rank, rank) || std::cmp_not_equal(size, ranks)) {
    MPI_Finalize();
    return nullptr;
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  return new peakline::detail::MpiLink(size);
}
