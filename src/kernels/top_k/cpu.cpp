#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/top_k/top_k.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/top_k/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// How many keys from the start, in whole blocks, have no rank below `limit`. The compiler
/// vectorises the inner loop for each instruction set.
template <class Bits>
HWY_INLINE std::size_t count_losers(const Bits* keys, std::size_t count, KeyCode<Bits> code,
                                    Bits limit) {
  constexpr std::size_t block = 64;
  std::size_t first = 0;
  for (; first + block <= count; first += block) {
    Bits winners = 0;
    for (std::size_t i = 0; i < block; ++i) {
      winners += code.rank(keys[first + i]) < limit ? 1U : 0U;
    }
    if (winners != 0) {
      break;
    }
  }
  return first;
}

std::size_t count_losers_32(const std::uint32_t* keys, std::size_t count,
                            KeyCode<std::uint32_t> code, std::uint32_t limit) {
  return count_losers(keys, count, code, limit);
}

std::size_t count_losers_64(const std::uint64_t* keys, std::size_t count,
                            KeyCode<std::uint64_t> code, std::uint64_t limit) {
  return count_losers(keys, count, code, limit);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {
namespace {

HWY_EXPORT(count_losers_32);
HWY_EXPORT(count_losers_64);

constexpr std::size_t least_part = std::size_t{32} << 10U;  // elements worth waking a thread for
constexpr std::size_t losers_block = 64;

struct Candidate {
  std::uint64_t rank;
  std::uint64_t index;

  bool operator<(const Candidate& other) const {
    return rank < other.rank || (rank == other.rank && index < other.index);
  }
};

/// Leaves the best `k` at the front, with the worst of them last.
void keep_best(Candidate* candidates, std::size_t count, std::size_t k) {
  std::nth_element(candidates, candidates + k - 1, candidates + count);
}

/// Reads a row once, and keeps what beats the k-th best so far in a buffer that is cut back to `k`
/// whenever it fills.
template <class Bits>
class CpuSelector {
 public:
  CpuSelector(const TopKCall& call, KeyCode<Bits> code) : call_(call), code_(code) {}

  void select(CpuStream& stream) const {
    const std::size_t threads =
        std::clamp<std::size_t>(call_.rows * call_.length / least_part, 1, cpu::thread_count());
    const std::size_t parts = std::min(threads, call_.length / std::max(least_part, 4 * call_.k));
    const std::size_t room = std::min(call_.length, 2 * call_.k + 4 * losers_block);
    if (parts > call_.rows) {
      auto* buffers = stream.scratch<Candidate>(parts * room);
      for (std::size_t row = 0; row < call_.rows; ++row) {
        select_in_parts(row, parts, buffers, room);
      }
      return;
    }
    const std::size_t team = std::min(threads, call_.rows);
    auto* buffers = stream.scratch<Candidate>(team * room);
    run_team(team, [&](std::size_t thread, std::size_t running) {
      Candidate* own = buffers + thread * room;
      for (std::size_t row = call_.rows * thread / running;
           row < call_.rows * (thread + 1) / running; ++row) {
        find_best(row, 0, call_.length, {own, room});
        write(row, own);
      }
    });
  }

 private:
  void select_in_parts(std::size_t row, std::size_t parts, Candidate* buffers,
                       std::size_t room) const {
    for_each_in_turn(parts, [&](std::size_t part) {
      find_best(row, call_.length * part / parts, call_.length * (part + 1) / parts,
                {buffers + part * room, room});
    });
    for (std::size_t part = 1; part < parts; ++part) {
      std::copy_n(buffers + part * room, call_.k, buffers + part * call_.k);
    }
    keep_best(buffers, parts * call_.k, call_.k);
    write(row, buffers);
  }

  [[nodiscard]] const Bits* keys_of(std::size_t row) const {
    return Span<const Bits>(call_.input).data() + row * call_.length;
  }

  [[nodiscard]] std::size_t losers_at(const Bits* keys, std::size_t count, Bits limit) const {
    if constexpr (sizeof(Bits) == 4) {
      return HWY_DYNAMIC_DISPATCH(count_losers_32)(keys, count, code_, limit);
    } else {
      return HWY_DYNAMIC_DISPATCH(count_losers_64)(keys, count, code_, limit);
    }
  }

  /// A later element loses a tie, so only a smaller rank than the k-th best gets in.
  void find_best(std::size_t row, std::size_t first, std::size_t last,
                 std::span<Candidate> buffer) const {
    const Bits* keys = keys_of(row);
    const KeyCode<Bits> code = code_;
    std::size_t held = 0;
    for (; held < buffer.size() && first < last; ++first) {
      buffer[held++] = {code.rank(keys[first]), first};
    }
    keep_best(buffer.data(), held, call_.k);
    while (first < last) {
      const auto limit = static_cast<Bits>(buffer[call_.k - 1].rank);
      held = call_.k;
      while (first < last && held + std::min(losers_block, last - first) <= buffer.size()) {
        first += losers_at(keys + first, last - first, limit);
        for (const std::size_t end = std::min(first + losers_block, last); first < end; ++first) {
          const Bits rank = code.rank(keys[first]);
          buffer[held] = {rank, first};
          held += rank < limit ? 1U : 0U;
        }
      }
      keep_best(buffer.data(), held, call_.k);
    }
  }

  void write(std::size_t row, Candidate* best) const {
    if (call_.sorted) {
      std::sort(best, best + call_.k);
    }
    const Bits* keys = keys_of(row);
    Bits* values = Span<Bits>(call_.values).data() + row * call_.k;
    std::uint64_t* indices = Span<std::uint64_t>(call_.indices).data() + row * call_.k;
    for (std::size_t i = 0; i < call_.k; ++i) {
      indices[i] = best[i].index;
      values[i] = keys[best[i].index];
    }
  }

  TopKCall call_;
  KeyCode<Bits> code_;
};

}  // namespace

void top_k_cpu(Stream& stream, const TopKCall& call) {
  visit_key_code(call.type, call.order,
                 [&](auto code) { CpuSelector(call, code).select(CpuStream::of(stream)); });
}

}  // namespace peakline::detail
#endif
