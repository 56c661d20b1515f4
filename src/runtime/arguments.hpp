#pragma once

// Checks that library calls share. Each throws InvalidArgument, naming `call`.

#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <string_view>

namespace peakline::detail {

/// Throws Unsupported on a Vulkan stream, which has none of the kernels.
void require_kernels(std::string_view call, const Device& device);

/// For a kernel's span: `require_kernels`, then `require_reachable`.
void require_on_stream(std::string_view call, const Stream& stream, const Bytes& bytes);

/// For a span of a call that every back end has.
void require_reachable(std::string_view call, const Stream& stream, const Bytes& bytes);
void require_same_size(std::string_view call, std::size_t input_bytes, std::size_t output_bytes);
void require_apart(std::string_view call, const Bytes& input, const Bytes& output);
void require_same_or_apart(std::string_view call, const Bytes& input, const Bytes& output);

/// The same for two spans that the message calls `first_name` and `second_name`.
void require_apart(std::string_view call, std::string_view first_name, const Bytes& first,
                   std::string_view second_name, const Bytes& second);
void require_same_count(std::string_view call, std::string_view first_name, std::size_t first,
                        std::string_view second_name, std::size_t second);

/// `result` is one element on the stream's device, and no part of `input`.
void require_result(std::string_view call, const Stream& stream, const Bytes& input,
                    std::string_view name, const Bytes& result, std::size_t element_size);

/// An empty span belongs to no back end in particular, so its handle must not reach one.
[[nodiscard]] inline Bytes null_if_empty(const Bytes& bytes) {
  return bytes.size == 0 ? Bytes{} : bytes;
}

}  // namespace peakline::detail
