#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>

namespace peakline {

/// The bytes in the order in which `md5sum` prints them. MD5 is broken: it is no defence against
/// an adversary.
using Md5Digest = std::array<std::uint8_t, 16>;

/// Hashes messages of any lengths. Message i is `bytes` from `offsets[i]` up to `offsets[i + 1]`,
/// so there is one offset more than there are digests. The offsets are on the device, where they
/// cannot be refused: one past the end counts as the end, and a reversed range as empty.
void md5(Stream& stream, Span<const std::uint8_t> bytes, Span<const std::uint64_t> offsets,
         Span<Md5Digest> digests);

/// Hashes messages of one length, which follow each other in `bytes`.
void md5(Stream& stream, Span<const std::uint8_t> bytes, std::size_t length,
         Span<Md5Digest> digests);

}  // namespace peakline
