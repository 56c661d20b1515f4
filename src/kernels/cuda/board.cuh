#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/cuda/vector.cuh"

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

  template <class T>
  static constexpr unsigned words_for = sizeof(T) / 4;

  static constexpr std::size_t bytes_for(std::size_t words) {
    return (header_words + words) * sizeof(Word);
  }

  Board(void* memory, std::size_t bytes, std::size_t words_used)
      : counter_(static_cast<Word*>(memory)),
        capacity_(static_cast<unsigned>(bytes / sizeof(Word) - header_words)),
        used_(static_cast<unsigned>(words_used)) {}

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
    return static_cast<unsigned>(load(counter_) >> 32U);
  }

  __device__ void end_launch(unsigned launch) const {
    store(counter_, Word{launch + 1} << 32U);
    // Stamps recur after 2^30 launches; wiping one idle word a launch lets none live that long.
    if (const unsigned word = launch % capacity_; word >= used_) {
      store(at(word), 0);
    }
  }

  /// A word that is first written while out of L2 makes its readers wait for memory.
  __device__ void prefetch(unsigned word) const { prefetch_line(at(word)); }

  template <class T>
  __device__ void post(unsigned launch, unsigned word, Entry<T> entry) const {
    unsigned parts[words_for<T>];
    memcpy(parts, &entry.value, sizeof(T));
    const Word stamp = Word{launch << status_bits | static_cast<unsigned>(entry.status)} << 32U;
#pragma unroll
    for (unsigned i = 0; i < words_for<T>; ++i) {
      store(at(word + i), stamp | parts[i]);
    }
  }

  /// Waits until this launch has posted at `word`, and all the value's words are of one post.
  template <class T>
  __device__ Entry<T> await(unsigned launch, unsigned word) const {
    while (true) {
      Word words[words_for<T>];
      load_all(at(word), words);
      const auto stamp = static_cast<unsigned>(words[0] >> 32U);
      const unsigned status = stamp ^ (launch << status_bits);
      bool posted = status != 0 && status >> status_bits == 0;
      unsigned parts[words_for<T>];
#pragma unroll
      for (unsigned i = 0; i < words_for<T>; ++i) {
        posted &= words[i] >> 32U == stamp;
        parts[i] = static_cast<unsigned>(words[i]);
      }
      if (posted) {
        Entry<T> entry{static_cast<Status>(status), T{}};
        memcpy(&entry.value, parts, sizeof(T));
        return entry;
      }
    }
  }

 private:
  static constexpr unsigned header_words = words_per_line;  // the counter has a line to itself
  static constexpr unsigned status_bits = 2;

  __device__ Word* at(unsigned word) const { return counter_ + header_words + word; }

  __device__ static Word load(const Word* address) {
    Word word = 0;  // NOLINT(misc-const-correctness): the assembly writes it
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
    return word;
  }

  __device__ static void load_all(const Word* address, Word (&words)[1]) {
    words[0] = load(address);
  }

  __device__ static void load_all(const Word* address, Word (&words)[2]) {
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(words[0]), "=l"(words[1])
                 : "l"(address)
                 : "memory");
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through it
  __device__ static void store(Word* address, Word word) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
  }

  Word* counter_;
  unsigned capacity_;
  unsigned used_;
};

}  // namespace peakline::detail
