#pragma once

// MD5 as RFC 1321 states it. It shares no code and no table with the kernels that it checks.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <peakline/md5.hpp>
#include <span>

namespace peakline::suite {

class ReferenceMd5 {
 public:
  [[nodiscard]] static Md5Digest digest(std::span<const std::uint8_t> message) {
    State state = initial;
    for (std::size_t first = 0; first <= message.size() + 8; first += 64) {
      const State mixed = after_steps(64, state, padded_block(message, first));
      for (std::size_t i = 0; i < 4; ++i) {
        state[i] += mixed[i];
      }
    }
    return std::bit_cast<Md5Digest>(state);
  }

  /// The word that the last of the first block's first `steps` steps gives.
  [[nodiscard]] static std::uint32_t word_after(std::size_t steps,
                                                std::span<const std::uint8_t> message) {
    return after_steps(steps, initial, padded_block(message, 0))[1];
  }

 private:
  using State = std::array<std::uint32_t, 4>;
  using Block = std::array<std::uint32_t, 16>;

  static constexpr State initial{0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};

  static Block padded_block(std::span<const std::uint8_t> message, std::size_t first) {
    std::array<std::uint8_t, 64> bytes{};
    if (first <= message.size()) {
      const std::size_t count = std::min<std::size_t>(message.size() - first, 64);
      std::copy_n(message.data() + first, count, bytes.data());
      if (count < 64) {
        bytes[count] = 0x80;
      }
    }
    if (message.size() < first + 56) {
      const std::uint64_t bits = 8 * message.size();
      std::memcpy(&bytes[56], &bits, sizeof bits);
    }
    return std::bit_cast<Block>(bytes);
  }

  static State after_steps(std::size_t steps, State state, const Block& block) {
    static const auto sines = [] {
      std::array<std::uint32_t, 64> table{};
      for (std::size_t i = 0; i < table.size(); ++i) {
        table[i] = static_cast<std::uint32_t>(0x1p32 * std::abs(std::sin(i + 1)));
      }
      return table;
    }();
    static constexpr int shifts[] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
    auto [a, b, c, d] = state;
    for (std::size_t i = 0; i < steps; ++i) {
      std::uint32_t sum = a + sines[i];
      if (i < 16) {
        sum += ((b & c) | (~b & d)) + block[i];
      } else if (i < 32) {
        sum += ((b & d) | (c & ~d)) + block[(5 * i + 1) % 16];
      } else if (i < 48) {
        sum += (b ^ c ^ d) + block[(3 * i + 5) % 16];
      } else {
        sum += (c ^ (b | ~d)) + block[7 * i % 16];
      }
      a = d;
      d = c;
      c = b;
      b += std::rotl(sum, shifts[i / 16 * 4 + i % 4]);
    }
    return {a, b, c, d};
  }
};

}  // namespace peakline::suite
