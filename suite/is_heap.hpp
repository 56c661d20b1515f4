#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <peakline/heap.hpp>
#include <type_traits>

#include "inputs.hpp"

namespace peakline::suite {

/// Stands for `__int128` on the `type` axis.
struct Int128 {
  __extension__ using Element = __int128;
  static constexpr const char* name = "i128";
};

using HeapTypes = Types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double,
                        std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, Int128>;

/// A heap of zeros with one violation. The answer is its index, as `is_heap_until` gives it: that
/// is the same work as `is_heap`, whose "no" a kernel could give without reading anything.
template <class T>
struct IsHeap {
  using Element = std::conditional_t<std::is_same_v<T, Int128>, Int128::Element, T>;

  bool has_predicate;     ///< `greater`; without one, the library's default order
  std::size_t violation;  ///< the size, if there is no child to violate the heap
  Span<const Element> input;
  Span<std::uint64_t> length;
  std::optional<std::uint64_t> on_host;  ///< in place of `length`, for a library that returns it

  explicit IsHeap(Case& setup)
      : has_predicate(setup.text("predicate") == "greater"),
        violation(place_of(setup.real("violation_at"), setup.size("elements"))),
        length(setup.output<std::uint64_t>(1)) {
    setup.poison_with([this](Stream&) { on_host.reset(); });
    // Nothing unsigned is under zero, so that min-heap is of ones.
    const int usual = has_predicate && std::is_unsigned_v<T> ? 1 : 0;
    const int violating = has_predicate ? usual - 1 : usual + 1;
    input = setup.input<Element>(setup.size("elements"), [&](std::size_t index) {
      return index == violation ? violating : usual;
    });
  }

  [[nodiscard]] Work work() const {
    const auto elements = static_cast<double>(std::min(violation + 1, input.size()));
    return {.amount = elements, .bytes_read = elements * sizeof(Element)};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_result<std::uint64_t>(stream, length, on_host, violation);
  }

 private:
  static std::size_t place_of(double share, std::size_t size) {
    const auto place = static_cast<std::size_t>(share * static_cast<double>(size));
    return std::max<std::size_t>(std::min(place, size - 1), 1);
  }
};

void implement_wide_heap_cuda(Registry& registry);

}  // namespace peakline::suite
