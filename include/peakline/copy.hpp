#pragma once

#include <cstdint>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <span>
#include <type_traits>
#include <vector>

// Both sides of a copy must have the same size, and spans must belong to the stream's back end;
// otherwise the call throws InvalidArgument.

namespace peakline {

namespace detail {
void upload(Stream& stream, std::span<const std::byte> from, const Bytes& to);
void download(Stream& stream, const Bytes& from, std::span<std::byte> to);
void copy(Stream& stream, const Bytes& from, const Bytes& to);
void fill(Stream& stream, const Bytes& to, std::uint8_t value);
}  // namespace detail

/// Host to device, after the stream's earlier work. Waits until it is done.
template <class T>
void upload(Stream& stream, std::type_identity_t<std::span<const T>> from, Span<T> to) {
  detail::upload(stream, std::as_bytes(from), to.bytes());
}

/// Device to host, after the stream's earlier work. Waits until it is done.
template <class T>
void download(Stream& stream, Span<T> from, std::span<std::remove_const_t<T>> to) {
  detail::download(stream, from.bytes(), std::as_writable_bytes(to));
}

template <class T>
[[nodiscard]] std::vector<std::remove_const_t<T>> download(Stream& stream, Span<T> from) {
  std::vector<std::remove_const_t<T>> values(from.size());
  download(stream, from, values);
  return values;
}

/// Device to device, by the back end's own copy. The spans must not overlap.
template <class T>
void copy(Stream& stream, std::type_identity_t<Span<const T>> from, Span<T> to) {
  detail::copy(stream, from.bytes(), to.bytes());
}

template <class T>
  requires(!std::is_const_v<T>)
void fill_bytes(Stream& stream, Span<T> to, std::uint8_t value) {
  detail::fill(stream, to.bytes(), value);
}

}  // namespace peakline
