#pragma once

// Copies between a device and memory outside it that, unlike the library's, do not wait.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "peaks/peaks.hpp"

namespace peakline::suite {

/// One back end's own calls.
class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  /// Page-locked host memory.
  [[nodiscard]] virtual std::shared_ptr<void> pin(std::size_t bytes) = 0;

  /// Lets the device reach another's memory directly until the link ends, and says whether it can.
  virtual bool reach(const Device& /*other*/) { return false; }

  /// Any thread may call it. One side is the stream's device. With pageable memory on the other, it
  /// may wait.
  virtual void copy(Stream& stream, Span<const Word> from, Span<Word> to) = 0;

  /// What `later` is given from now on waits for what `earlier` has been given so far.
  virtual void order(Stream& earlier, Stream& later) = 0;
};

[[nodiscard]] std::unique_ptr<Link> link_cuda();
[[nodiscard]] std::unique_ptr<Link> link_opencl(Stream& stream);

/// Throws Unsupported on the native CPU.
[[nodiscard]] std::unique_ptr<Link> link_of(Stream& stream);

/// For OpenCL on a CPU, whose kernels reach the host's memory on all threads. The driver's own copy
/// takes one.
void copy_by_kernel(const Case& setup, Span<const Word> from, Span<Word> to);

/// Memory at the other end of a link: "pinned", "pageable", or another GPU's id.
class FarMemory {
 public:
  FarMemory(Case& setup, Link& link, const std::string& kind);

  [[nodiscard]] bool is_pageable() const { return kind_ == "pageable"; }
  [[nodiscard]] Stream& stream() const { return *stream_; }
  [[nodiscard]] Span<Word> allocate(std::size_t words);

  /// Poisoned before the call that is checked.
  [[nodiscard]] Span<Word> output(std::size_t words);

 private:
  Case* setup_;
  Link* link_;
  std::string kind_;
  std::unique_ptr<Stream> stream_;
  std::vector<std::shared_ptr<void>> owners_;
  std::size_t held_bytes_ = 0;
};

/// `bytes`, rounded down to whole 64-byte lines.
[[nodiscard]] inline std::size_t words_to_send(const Case& setup) {
  return setup.size("bytes") / 64 * 64 / sizeof(Word);
}

/// Cuts an array into about `wanted` chunks, so that their copies can overlap with other work.
class Chunks {
 public:
  Chunks(std::size_t words, std::size_t wanted)
      : length_(std::min(words, std::clamp(words / wanted / 16 * 16, shortest, longest))),
        count_((words + length_ - 1) / length_) {}

  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] std::size_t count() const { return count_; }

  template <class T>
  [[nodiscard]] Span<T> of(Span<T> whole, std::size_t chunk) const {
    return whole.subspan(chunk * length_, std::min(length_, whole.size() - chunk * length_));
  }

 private:
  static constexpr std::size_t shortest = (256 << 10) / sizeof(Word);
  static constexpr std::size_t longest = (8 << 20) / sizeof(Word);

  std::size_t length_;
  std::size_t count_;
};

}  // namespace peakline::suite
