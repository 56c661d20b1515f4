#pragma once

// The warps of a stage factor their strips in turn. The one that leads finds its pivots with no
// barrier, and mails the multipliers to the later ones, which follow two columns behind.

#include "kernels/lu/cuda/batch/exact_lead.cuh"

namespace peakline::detail::lu_kernels {

/// One warp's part in a stage. A row that has retired goes on taking updates, which spoil its
/// registers: its part of U is what it left in the stage's `top`.
template <class T, unsigned Layers>
class Relay {
 public:
  __device__ Relay(const Stage<T>& stage, unsigned strip, Strip<T>& values)
      : stage_(stage), strip_(strip), top_(stage.top(strip, 0)), values_(values) {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      const unsigned row = layer * warp_size + lane_index();
      standings_[layer] = Standing(row, row < stage.rows);
    }
  }

  /// The stage's last leader leaves the standings in the notes.
  __device__ void run() {
#pragma unroll 1
    for (unsigned leader = 0; leader < strip_; ++leader) {
      const Mail<T> mail = stage_.mail(leader, Layers);
      const T* const corner = stage_.top(leader, leader * strip_columns);
#pragma unroll 1
      for (unsigned pair = 0; pair < Mail<T>::pairs; ++pair) {
        follow(mail, pair, leader * strip_columns + 2 * pair,
               shifted(corner, pair * (2 * strip_columns + 2)) + strip_columns);
      }
    }
    const Mail<T> mail = stage_.mail(strip_, Layers);
    const unsigned done = lead_while_sure(mail);
    if (done < strip_columns || strip_ + 1 == stage_.strips()) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        notes().standings[layer * warp_size + lane_index()] = standings_[layer];
      }
    }
    if (done < strip_columns) [[unlikely]] {
      finish_exactly(mail, done);
    }
  }

 private:
  __device__ static BlockNotes<T>& notes() { return Workspace<T>::notes(); }

  /// Only rows of the first layer are ever on a stage's diagonal.
  __device__ void swap(const bool (&is_pivot)[Layers], unsigned step, unsigned partner) {
    standings_[0].make_way(step, partner);
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      standings_[layer].retire_if(is_pivot[layer], step);
    }
  }

  /// Takes two of a leader's steps. Both pivots' rows are shared at once, so the second still holds
  /// `link` times the first, which the first's multipliers make up for.
  __device__ void follow(const Mail<T>& mail, unsigned pair, unsigned step, const T* shared_link) {
    T* const first_row = shifted(top_, step * strip_columns);
    const std::uint8_t* const shared_partners = shifted(notes().partners, stage_.origin + step);
    mail.await(pair);
    const unsigned partners[]{shared_partners[0], shared_partners[1]};
    const T link = *shared_link;
    Pair<T> multipliers[Layers];
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      multipliers[layer] = mail.at(pair, layer);
    }
    bool is_pivot[2][Layers];
#pragma unroll
    for (unsigned i = 0; i < 2; ++i) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        is_pivot[i][layer] = standings_[layer].stands_at(partners[i]);
      }
      swap(is_pivot[i], step + i, partners[i]);
    }
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      write_packs_if(is_pivot[0][layer] || is_pivot[1][layer],
                     shifted(first_row, is_pivot[1][layer] ? strip_columns : 0), values_[layer], 0,
                     strip_columns);
      multipliers[layer].items[0] -= multipliers[layer].items[1] * link;
    }
    __syncwarp();

    T above[2 * strip_columns];
    read_packs(first_row, above, 0, 2 * strip_columns);
    T* const own = shifted(first_row, lane_index() % strip_columns);
    const T upper = own[strip_columns] - link * own[0];
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        values_[layer][column] -= multipliers[layer].items[0] * above[column];
        values_[layer][column] -= multipliers[layer].items[1] * above[strip_columns + column];
      }
    }
    __syncwarp();
    store_if(lane_index() < strip_columns, own + strip_columns, upper);
  }

  /// Returns how many columns it did.
  __device__ unsigned lead_while_sure(const Mail<T>& mail) {
    const unsigned first_step = strip_ * strip_columns;
    T* const corner = shifted(top_, first_step * strip_columns);
    std::uint8_t* const partners = shifted(notes().partners, stage_.origin + first_step);
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
      int keys[Layers];
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        keys[layer] = standings_[layer].key(values_[layer][column]);
      }
      const Guess<T> guess(keys);

      // Each lane works out its candidate's reciprocal while the search runs.
      T* const pivot_row = corner + column * strip_columns;
      T candidate = values_[0][column];
      bool is_pivot[Layers];
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        const T value = values_[layer][column];
        candidate = keys[layer] == guess.own ? value : candidate;
        is_pivot[layer] = keys[layer] == guess.best;
        write_packs_if(is_pivot[layer], pivot_row, values_[layer], column, strip_columns);
      }
      T* const reciprocal = notes().reciprocals + column;
      store_if(guess.own == guess.best, reciprocal, moderate_reciprocal(candidate));
      __syncwarp();
      if (!guess.is_sure) [[unlikely]] {
        return column;
      }

      eliminate(column, *reciprocal, pivot_row);
      swap(is_pivot, first_step + column, guess.position());
      if (lane_index() == 0) {
        partners[column] = guess.position();
      }
      if (column % 2 == 1) {
        post(mail, column / 2);
        mail.send(column / 2);
      }
    }
    return strip_columns;
  }

  __device__ void eliminate(unsigned column, T reciprocal, const T* pivot_row) {
    T above[strip_columns];
    read_packs(pivot_row, above, column + 1, strip_columns);
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      values_[layer][column] *= reciprocal;
#pragma unroll
      for (unsigned right = column + 1; right < strip_columns; ++right) {
        values_[layer][right] -= values_[layer][column] * above[right];
      }
    }
  }

  __device__ void post(const Mail<T>& mail, unsigned pair) const {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      mail.at(pair, layer) = {{values_[layer][2 * pair], values_[layer][2 * pair + 1]}};
    }
  }

  __device__ void finish_exactly(const Mail<T>& mail, unsigned done) {
#pragma unroll
    for (unsigned pair = 0; pair < Mail<T>::pairs; ++pair) {
      if (pair >= done / 2) {
        post(mail, pair);
      }
    }
    lead_exactly<T>(stage_.origin, stage_.origin + stage_.rows, Layers,
                    strip_ * strip_columns + done);
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        values_[layer][column] = mail.at(column / 2, layer).items[column % 2];
      }
    }
    // Only now, since a later leader may then reuse the box.
#pragma unroll 1
    for (unsigned pair = done / 2; pair < Mail<T>::pairs; ++pair) {
      mail.send(pair);
    }
  }

  const Stage<T>& stage_;
  unsigned strip_;
  T* top_;
  Strip<T>& values_;
  Standing standings_[Layers];
};

}  // namespace peakline::detail::lu_kernels
