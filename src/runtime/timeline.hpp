#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "runtime/backend.hpp"

namespace peakline::detail {

/// How far a stream has got, for any thread to ask, even after the stream has gone.
///
/// Naming a moment costs no driver call. A marker is queued only when somebody asks about one, so
/// it may stand later in the stream than the moment did, but never earlier.
class Timeline : Pinned {
 public:
  /// The end of the work that had been queued at some time.
  using Moment = std::uint64_t;

  explicit Timeline(StreamImpl& stream) : stream_(&stream) {}

  // For the stream's own thread.
  [[nodiscard]] Moment now() { return ++latest_; }
  void note_idle() { passed_ = latest_.load(); }
  void close();

  [[nodiscard]] bool is_closed() const { return is_closed_; }
  [[nodiscard]] bool has_passed(Moment moment);

  /// Makes `other`'s later work wait for the moment, on the device. False if it cannot.
  [[nodiscard]] bool hold_until(Moment moment, StreamImpl& other);

  /// Waits on the host.
  void wait_for(Moment moment);

 private:
  /// Whether `marker_` stands at or after the moment, once it has been moved there if need be.
  [[nodiscard]] bool mark(Moment moment);

  std::atomic<Moment> latest_ = 0;
  std::atomic<Moment> passed_ = 0;
  std::atomic<bool> is_closed_ = false;
  std::mutex mutex_;
  StreamImpl* stream_;
  std::unique_ptr<Marker> marker_;
  Moment marked_ = 0;
};

}  // namespace peakline::detail
