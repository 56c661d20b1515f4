#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/detail/launch.cuh>
#include <peakline/cuda/detail/storage.cuh>
#include <peakline/cuda/vector.cuh>

namespace peakline::detail {

/// Where the blocks of one launch leave values for each other, in a stream's control block.
///
/// Each 64-bit word holds 32 bits of a value and a stamp that names the launch that wrote it, so a
/// word needs no fence and the board needs no clearing between launches. The launch count lives on
/// the device too, so the host passes nothing that could go stale.
class Board {
 public:
  using Word = unsigned long long;  // the type that atomicAdd takes

  enum class Status : std::uint8_t { empty, partial, complete };

  template <class T>
  struct Entry {
    Status status;
    T value;
  };

  struct Ticket {
    unsigned launch;
    unsigned number;
  };

  static constexpr unsigned words_per_line = 16;

  /// Words move in aligned pairs, so a value of several starts at an even one.
  template <class T>
  static constexpr unsigned words_for = sizeof(T) <= 4 ? 1 : (sizeof(T) + 7) / 8 * 2;

  Board(Launch& launch, std::size_t words_used)
      : Board(launch.control_block((header_words + words_used) * sizeof(Word)), words_used) {}

  /// Numbers the blocks in the order in which they start, so that a block that waits for lower
  /// numbers waits only for running blocks. One thread of every block calls it.
  __device__ Ticket draw_ticket() const {
    const Word drawn = atomicAdd(counter_, Word{1});
    const Ticket ticket{static_cast<unsigned>(drawn >> 32U), static_cast<unsigned>(drawn)};
    if (ticket.number == gridDim.x - 1) {
      end_launch(ticket.launch);
    }
    return ticket;
  }

  /// For a kernel that draws no tickets; it calls `end_launch` once every block has read this.
  __device__ unsigned current_launch() const {
    return static_cast<unsigned>(load_relaxed(counter_) >> 32U);
  }

  __device__ void end_launch(unsigned launch) const {
    store_relaxed(counter_, Word{launch + 1} << 32U);
    // Stamps recur after 2^30 launches; wiping one idle word a launch lets none live that long.
    if (const unsigned word = launch % capacity_; word >= used_) {
      store_relaxed(at(word), 0);
    }
  }

  /// A word that is first written while out of L2 makes its readers wait for memory.
  __device__ void prefetch(unsigned word) const { cu::prefetch_line(at(word)); }

  template <class T>
  __device__ void post(unsigned launch, unsigned word, const Entry<T>& entry) const {
    const Words<T> parts = Words<T>::of(entry.value);
    const Word stamp = Word{launch << status_bits | static_cast<unsigned>(entry.status)} << 32U;
#pragma unroll
    for (unsigned i = 0; i < Words<T>::size; ++i) {
      store_relaxed(at(word + i), stamp | parts.words[i]);
    }
  }

  /// What this launch has posted at `word`. It is empty, with the value `absent`, until all the
  /// value's words are of one post.
  template <class T>
  __device__ Entry<T> peek(unsigned launch, unsigned word, const T& absent) const {
    Word words[words_for<T>];
    load_all(at(word), words);
    const auto stamp = static_cast<unsigned>(words[0] >> 32U);
    const unsigned status = stamp ^ (launch << status_bits);
    bool posted = status != 0 && status >> status_bits == 0;
    Words<T> parts;
#pragma unroll
    for (unsigned i = 0; i < Words<T>::size; ++i) {
      posted &= words[i] >> 32U == stamp;
      parts.words[i] = static_cast<unsigned>(words[i]);
    }
    return posted ? Entry<T>{static_cast<Status>(status), parts.value(absent)}
                  : Entry<T>{Status::empty, absent};
  }

  /// Waits for the post. `any` only saves constructing a `T`.
  template <class T>
  __device__ Entry<T> await(unsigned launch, unsigned word, const T& any) const {
    while (true) {
      if (const Entry<T> entry = peek(launch, word, any); entry.status != Status::empty) {
        return entry;
      }
    }
  }

 private:
  static constexpr unsigned header_words = words_per_line;  // the counter has a line to itself
  static constexpr unsigned status_bits = 2;

  Board(Launch::ControlBlock block, std::size_t words_used)
      : counter_(static_cast<Word*>(block.memory)),
        capacity_(static_cast<unsigned>(block.bytes / sizeof(Word) - header_words)),
        used_(static_cast<unsigned>(words_used)) {}

  __device__ Word* at(unsigned word) const { return counter_ + header_words + word; }

  __device__ static void load_all(const Word* address, Word (&words)[1]) {
    words[0] = load_relaxed(address);
  }

  template <unsigned Size>
  __device__ static void load_all(const Word* address, Word (&words)[Size]) {
#pragma unroll
    for (unsigned i = 0; i < Size; i += 2) {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(words[i]), "=l"(words[i + 1])
                   : "l"(address + i)
                   : "memory");
    }
  }

  Word* counter_;
  unsigned capacity_;
  unsigned used_;
};

}  // namespace peakline::detail
