#pragma once

// Key i is five bytes, the digits of i in base 70, lowest first. A row is the 70 keys that differ
// in their first byte, and a chunk is 256 rows. For each chunk a search writes how many keys it
// tried, and the sum of the words that step 42 of MD5 gave them.

#include <array>
#include <cstdint>
#include <peakline/benchmark.hpp>
#include <vector>

namespace peakline::suite {

inline constexpr std::uint32_t key_values = 70;
inline constexpr std::uint32_t chunk_rows = 256;
inline constexpr std::uint32_t chunk_keys = chunk_rows * key_values;
inline constexpr int tested_steps = 43;

[[nodiscard]] constexpr std::array<std::uint8_t, 5> key_at(std::size_t index) {
  std::array<std::uint8_t, 5> key{};
  for (std::uint8_t& byte : key) {
    byte = static_cast<std::uint8_t>(index % key_values);
    index /= key_values;
  }
  return key;
}

struct ChunkTally {
  std::uint32_t keys;
  std::uint32_t checksum;
};

/// All that an implementation may know.
struct KeySweep {
  std::uint32_t keys;
  std::array<std::uint32_t, 4> digest;
  bool hashes_whole;  ///< every key must go through all 64 steps
  Span<ChunkTally> tallies;
  Span<std::uint32_t> found;  ///< the index of the key with that digest
};

class Md5Search {
 public:
  KeySweep sweep{};

  explicit Md5Search(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(sweep.keys)}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] std::uint32_t keys_in(std::size_t chunk) const;
  [[nodiscard]] Mismatch check_sums(const std::vector<ChunkTally>& tallies) const;

  Case* setup_;
  std::uint32_t planted_;
};

void sweep_cpu(const KeySweep& sweep);
void sweep_cuda(Stream& stream, const KeySweep& sweep);

}  // namespace peakline::suite
