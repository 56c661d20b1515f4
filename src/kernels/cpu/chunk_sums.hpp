#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <thread>

namespace peakline::detail {

/// Hands out an array's chunks in order, and passes their sums between threads.
template <class T>
class ChunkSums {
 public:
  /// How far one thread has added up the sums. Every thread adds them in the same order.
  struct Cursor {
    std::size_t chunk = 0;
    T sum = 0;
  };

  [[nodiscard]] static std::size_t bytes_for(std::size_t chunks) { return chunks * sizeof(Slot); }

  ChunkSums(void* memory, std::size_t chunks) : slots_(static_cast<Slot*>(memory)) {
    std::uninitialized_value_construct_n(slots_, chunks);
  }

  [[nodiscard]] std::size_t claim() { return next_.fetch_add(1, std::memory_order_relaxed); }

  void post(std::size_t chunk, T sum) {
    slots_[chunk].sum = sum;
    slots_[chunk].is_posted.store(true, std::memory_order_release);
  }

  /// The sum of the chunks before `chunk`, which running threads have all claimed.
  [[nodiscard]] T sum_before(std::size_t chunk, Cursor& cursor) const {
    for (; cursor.chunk < chunk; ++cursor.chunk) {
      const Slot& slot = slots_[cursor.chunk];
      constexpr unsigned polls_before_yield = 4096;
      for (unsigned polls = 0; !slot.is_posted.load(std::memory_order_acquire); ++polls) {
        if (polls >= polls_before_yield) {
          std::this_thread::yield();
        }
      }
      cursor.sum = static_cast<T>(cursor.sum + slot.sum);
    }
    return cursor.sum;
  }

 private:
  struct Slot {
    T sum = 0;
    std::atomic<bool> is_posted = false;
  };

  Slot* slots_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

}  // namespace peakline::detail
