#pragma once

#include <cstddef>

#include "runtime/cuda/stream.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

/// Places a call's arrays in one piece of scratch memory.
class ScratchLayout {
 public:
  template <class T>
  struct Array {
    std::size_t offset;

    [[nodiscard]] T* in(const StreamMemory& scratch) const {
      return reinterpret_cast<T*>(static_cast<std::byte*>(scratch.memory.get()) + offset);
    }
  };

  template <class T>
  [[nodiscard]] Array<T> add(std::size_t count) {
    constexpr std::size_t alignment = 256;
    const Array<T> array{bytes_};
    bytes_ += round_up(count * sizeof(T), alignment);
    return array;
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::size_t bytes_ = 0;
};

}  // namespace peakline::detail
