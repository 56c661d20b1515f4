#pragma once

// What the tests of the calls on arrays of any element type share.

#include <rapidcheck.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/element.hpp"
#include "kernels/opencl/tile.hpp"
#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {

[[nodiscard]] inline bool wants_large_tests() {
  return std::getenv("PEAKLINE_LARGE_TESTS") != nullptr;
}

/// A generated number under `end`, for a property.
[[nodiscard]] inline std::size_t any_under(std::size_t end) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
}

template <class T>
[[nodiscard]] std::vector<T> first_of(const std::vector<T>& values, std::size_t count) {
  return {values.data(), values.data() + count};
}

/// The edge sizes of at most `bytes`, for a test that must repeat them often.
template <class T>
[[nodiscard]] std::vector<std::size_t> edge_sizes_within(std::size_t bytes) {
  std::vector<std::size_t> sizes = edge_sizes<T>();
  std::erase_if(sizes, [&](std::size_t size) { return size > bytes / sizeof(T) + 1; });
  return sizes;
}

inline constexpr std::size_t every_size = std::size_t{1} << 30U;
inline constexpr std::size_t small_sizes = std::size_t{16} << 10U;

/// An array that starts `offset` elements into its buffer, between guard bytes.
template <class T>
class Guarded {
 public:
  static constexpr std::uint8_t guard = 0x7E;

  Guarded(Stream& stream, std::size_t count, std::size_t offset)
      : stream_(&stream),
        buffer_(stream.device(), count + 32),
        span_(buffer_.subspan(offset, count)),
        offset_(offset) {
    fill_bytes(stream, buffer_, guard);
  }

  Guarded(Stream& stream, const std::vector<T>& values, std::size_t offset)
      : Guarded(stream, values.size(), offset) {
    upload(stream, values, span_);
  }

  [[nodiscard]] Span<T> span() const { return span_; }

  /// The first `count` elements. The test fails if anything before them has changed, or anything
  /// from element `untouched` on.
  [[nodiscard]] std::vector<T> read(std::size_t count, std::size_t untouched) const {
    const std::vector<T> all = download(*stream_, buffer_);
    const auto is_guard = [&](std::size_t first, std::size_t last) {
      const std::string_view bytes(reinterpret_cast<const char*>(all.data() + first),
                                   (last - first) * sizeof(T));
      return bytes == std::string(bytes.size(), guard);
    };
    EXPECT_TRUE(is_guard(0, offset_)) << "the bytes before the range changed";
    EXPECT_TRUE(is_guard(offset_ + untouched, all.size())) << "the bytes after the range changed";
    return {all.data() + offset_, all.data() + offset_ + count};
  }

  [[nodiscard]] std::vector<T> read() const { return read(span_.size(), span_.size()); }

 private:
  Stream* stream_;
  Buffer<T> buffer_;
  Span<T> span_;
  std::size_t offset_;
};

class OnElements : public OnDevice {
 protected:
  /// An OpenCL CPU device builds a program for each type and operator in about a second, so it
  /// tries only a sample of them unless PEAKLINE_LARGE_TESTS is set.
  [[nodiscard]] bool tries_a_sample() const {
    return device().backend() == Backend::opencl && device().info().is_cpu && !wants_large_tests();
  }

  /// Calls `visit(T{})` for each element type that the device has, or those named in `sample`.
  template <class Visit>
  void for_each_element(std::string_view sample, const Visit& visit) {
    for (std::uint8_t type = 0; type <= static_cast<std::uint8_t>(detail::ElementType::u16);
         ++type) {
      detail::visit_element(static_cast<detail::ElementType>(type), [&]<class T>(T zero) {
        const std::string name = name_of_type<T>();
        if ((name != "f64" || device().info().has_f64) &&
            (!tries_a_sample() || sample.find(name) != std::string_view::npos)) {
          SCOPED_TRACE(name);
          visit(zero);
        }
      });
    }
  }

  /// Calls `visit(T{}, Sum{})` for each pair that widens, or those named in `sample`, as "u8:u64".
  template <class Visit>
  void for_each_widening(std::string_view sample, const Visit& visit) {
    for_each_element(sample, [&]<class T>(T) {
      for_each_type([&]<class Sum>(Sum) {
        if constexpr (detail::WidensTo<T, Sum>) {
          if (!tries_a_sample() || sample.find(name_of_type<T>() + ':' + name_of_type<Sum>()) !=
                                       std::string_view::npos) {
            visit(T{}, Sum{});
          }
        }
      });
    });
  }

  /// The OpenCL shape of the other kind of device.
  [[nodiscard]] const detail::OpenClShape& other_shape() const {
    return device().info().is_cpu ? detail::gpu_shape : detail::cpu_shape;
  }

 private:
  template <class T>
  static std::string name_of_type() {
    const char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
    return (std::is_integral_v<T> ? integer_kind : 'f') + std::to_string(8 * sizeof(T));
  }
};

}  // namespace peakline::test
