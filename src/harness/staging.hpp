#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>

namespace peakline::detail {

enum class Access : std::uint8_t { read, write };

/// Calls `visit(host_elements, first, count)` from several threads for ranges that cover `bytes`.
/// Other devices' memory passes through a host buffer of fixed size.
void visit_on_host(Stream& stream, const Bytes& bytes, std::size_t element_size, Access access,
                   const std::function<void(void*, std::size_t, std::size_t)>& visit);

}  // namespace peakline::detail
