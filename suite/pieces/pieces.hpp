#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>
#include <string>
#include <vector>

namespace peakline::suite {

enum class Piece : std::uint8_t { warp_reduce, warp_scan, block_reduce, block_scan };

using PieceTypes = Types<std::uint32_t, std::uint64_t>;

inline constexpr unsigned piece_threads = 256;
inline constexpr unsigned piece_blocks = 8192;
inline constexpr unsigned piece_rounds = 128;

/// What a thread offers in a round. A sum of these says nothing of the next round's.
template <class T>
constexpr T offered(T own, unsigned round) {
  return own ^ (round * 0x9E3779B9U);
}

/// Every thread takes part in many sums or exclusive scans, and writes the total of its results, so
/// that the piece takes the time and memory does not. Of a sum, only the first thread's counts.
template <class T>
struct Pieces {
  Piece piece;
  Span<const T> input;
  Span<T> output;

  explicit Pieces(Case& setup)
      : piece(piece_named(setup.text("piece"))),
        input(setup.input<T>(std::size_t{piece_blocks} * piece_threads, value_at)),
        output(setup.output<T>(input.size())) {}

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()) * piece_rounds};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    const bool is_scan = piece == Piece::warp_scan || piece == Piece::block_scan;
    const std::size_t group =
        piece == Piece::warp_reduce || piece == Piece::warp_scan ? 32 : piece_threads;
    std::vector<T> expected(period);
    for (unsigned round = 0; round < piece_rounds; ++round) {
      for (std::size_t first = 0; first < period; first += group) {
        T running = 0;
        for (std::size_t thread = first; thread < first + group; ++thread) {
          expected[thread] += is_scan ? running : 0;
          running += offered(value_at(thread), round);
        }
        expected[first] += is_scan ? 0 : running;
      }
    }
    return check_each(stream, output, [&](std::size_t index) { return expected[index % period]; });
  }

 private:
  /// The input repeats, which keeps the reference quick.
  static constexpr std::size_t period = std::size_t{61} * piece_threads;

  static T value_at(std::size_t index) { return static_cast<T>(random_bits(index % period)); }

  static Piece piece_named(const std::string& name) {
    if (name.starts_with("warp")) {
      return name == "warp_reduce" ? Piece::warp_reduce : Piece::warp_scan;
    }
    return name == "block_reduce" ? Piece::block_reduce : Piece::block_scan;
  }
};

void implement_pieces_cuda(Registry& registry);

}  // namespace peakline::suite
