#pragma once

// Checks that library calls share. Each throws InvalidArgument, naming `call`.

#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <string_view>

namespace peakline::detail {

void require_on_stream(std::string_view call, const Stream& stream, const Bytes& bytes);
void require_same_size(std::string_view call, std::size_t input_bytes, std::size_t output_bytes);
void require_apart(std::string_view call, const Bytes& input, const Bytes& output);
void require_same_or_apart(std::string_view call, const Bytes& input, const Bytes& output);

}  // namespace peakline::detail
