#pragma once

#include <cstddef>
#include <cstring>

#include "kernels/lu/cuda/teams.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

/// Any number of blocks that run at once. Each posts its best row in global memory, reads the
/// others' pivot values, and fetches the winner's row: two trips to L2 for each column.
///
/// A posted word is 32 bits of the row under the number of the step, so it needs no fence.
template <class T, unsigned Width>
class GridTeam : public ManyBlocks<T, Width> {
  using Base = ManyBlocks<T, Width>;

 public:
  using Row = Base::Row;
  using Word = unsigned long long;

  static constexpr unsigned row_words = sizeof(Row) / sizeof(unsigned);
  static constexpr unsigned box_words = round_up(row_words, 16);  // whole cache lines
  static constexpr unsigned words_a_block = 2 * box_words;

  /// No word of `mail` has a step above `steps_done`.
  GridTeam(unsigned block_count, Word* mail, unsigned steps_done)
      : Base{block_count}, mail_(mail), steps_(steps_done) {}

  __device__ const Row& choose(const T (&values)[Width], int position, Step step) {
    __shared__ Row chosen;
    const Row& offer = Base::Block::choose(values, position, step);
    ++steps_;
    if (warp_index() == 0) {
      post(offer);
      fetch(best_block(step), chosen);
    }
    __syncthreads();
    return chosen;
  }

 private:
  static constexpr unsigned value_words = sizeof(T) / sizeof(unsigned);
  static constexpr unsigned lane_words = divide_up(row_words, warp_size);

  [[nodiscard]] __device__ Word* box(unsigned block) const {
    return mail_ + ((this->matrix() * this->blocks + block) * 2 + steps_ % 2) * box_words;
  }

  __device__ void post(const Row& offer) const {
    Word* own = box(this->rank());
    for (unsigned word = lane_index(); word < row_words; word += warp_size) {
      store_relaxed(own + word,
                    Word{steps_} << 32U | reinterpret_cast<const unsigned*>(&offer)[word]);
    }
  }

  /// Waits for the words `place(0)`, `place(1)` and so on of a block's post.
  template <unsigned Count, class Place>
  __device__ void await(unsigned block, unsigned (&words)[Count], const Place& place) const {
    const Word* from = box(block);
    for (bool posted = false; !posted;) {
      posted = true;
#pragma unroll
      for (unsigned i = 0; i < Count; ++i) {
        const Word word = load_relaxed(from + place(i));
        posted &= word >> 32U == steps_;
        words[i] = static_cast<unsigned>(word);
      }
    }
  }

  [[nodiscard]] __device__ unsigned best_block(Step step) const {
    T value = 0;
    int position = no_position;
    unsigned best = 0;
    for (unsigned block = lane_index(); block < this->blocks; block += warp_size) {
      unsigned words[value_words + 1];
      await(block, words, [&](unsigned i) {
        return i < value_words ? step.column * value_words + i : (Width + 1) * value_words;
      });
      T offered = 0;
      memcpy(&offered, words, sizeof offered);
      if (const auto from = static_cast<int>(words[value_words]);
          beats(offered, from, value, position)) {
        value = offered;
        position = from;
        best = block;
      }
    }
    return cu::shuffle(best, highest_bit(best_lanes(value, position)));
  }

  __device__ void fetch(unsigned block, Row& row) const {
    const auto place = [](unsigned i) { return i * warp_size + lane_index(); };
    unsigned words[lane_words];
    await(block, words, [&](unsigned i) { return min(place(i), row_words - 1); });
#pragma unroll
    for (unsigned i = 0; i < lane_words; ++i) {
      if (place(i) < row_words) {
        reinterpret_cast<unsigned*>(&row)[place(i)] = words[i];
      }
    }
  }

  Word* mail_;
  unsigned steps_;
};

}  // namespace peakline::detail::lu_kernels
