#pragma once

// What the process that reads a file sends back through its pipe.

#include <cstdint>
#include <optional>
#include <peakline/model.hpp>
#include <string_view>

namespace peakline::detail {

void send_mesh(int pipe, const Mesh& mesh);
void send_failure(int pipe, std::string_view cause);

/// Throws a failure as InvalidArgument. Returns nothing if the reply is cut short or too large.
[[nodiscard]] std::optional<Mesh> receive_mesh(int pipe, std::uintmax_t most_bytes);

}  // namespace peakline::detail
