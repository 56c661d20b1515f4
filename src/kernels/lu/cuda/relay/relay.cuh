#pragma once

#include "kernels/lu/cuda/panel.cuh"
#include "kernels/lu/cuda/relay/lap.cuh"

namespace peakline::detail::lu_kernels::relay {

/// The words, all zeros, that a relay needs: a count of tickets, and the posted swaps.
[[nodiscard]] constexpr std::size_t words_for(std::size_t matrices, unsigned rows) {
  return warp_size + matrices * round_up(rows, lap_steps);
}

template <class T>
__device__ void take_columns(const Leg<T>& leg) {
  auto& shared = *dynamic_shared<Shared<T>>();
  T* const first = leg.corner + leg.own.first * leg.leading;
  for (unsigned row = threadIdx.x; row < leg.rows; row += threads) {
#pragma unroll
    for (unsigned column = 0; column < own_columns; ++column) {
      start_copy<1>(&shared.held(row, column, leg.rows), first + column * leg.leading + row,
                    column < leg.own.count ? 1 : 0);
    }
  }
  end_slab();
  await_slab<0>();
  for (unsigned row = leg.own.first / lap_steps * lap_steps + threadIdx.x; row < leg.rows;
       row += threads) {
    for (unsigned column = 0; column < leg.own.count; ++column) {
      blank(first + column * leg.leading + row);
    }
  }
  if (leg.origin + leg.own.first + threadIdx.x == 0) {
    *leg.info = 0;
  }
  __syncthreads();
  if (threadIdx.x == 0) {  // it posts the swaps, which tell others that the blanks are there
    __threadfence();
  }
}

/// Leaves each lap's columns without the swaps of that lap and of later ones.
template <class T>
__global__ void __launch_bounds__(threads, 1) factor(Panel<T> corner, unsigned* words) {
  begin_turn();
  // The reduction tells the compiler that the lanes agree.
  const unsigned ticket = greatest_of<warp_size>(static_cast<int>(draw_ticket(words, 0U)));
  const unsigned matrix = ticket % static_cast<unsigned>(corner.batch);
  const unsigned first = ticket / static_cast<unsigned>(corner.batch) * own_columns;
  Leg<T> leg{.corner = corner.view.at(matrix, 0, 0),
             .leading = corner.view.leading,
             .rows = corner.rows(),
             .origin = corner.origin,
             .own = Columns{0, corner.rows()}.part(first, own_columns),
             .posted_swaps = words + words_for(matrix, corner.rows()),
             .pivots = corner.pivots + std::size_t{matrix} * corner.n + corner.origin,
             .info = corner.info + matrix};
  take_columns(leg);
  while (true) {
    if (leg.rows > 6 * threads) {
      Lap<T, 8>(leg).run();
    } else if (leg.rows > 4 * threads) {
      Lap<T, 6>(leg).run();
    } else if (leg.rows > 2 * threads) {
      Lap<T, 4>(leg).run();
    } else {
      Lap<T, 2>(leg).run();
    }
    if (leg.own.first < lap_steps) {
      return;
    }
    leg.corner += lap_steps * (leg.leading + 1);
    leg.rows -= lap_steps;
    leg.origin += lap_steps;
    leg.own.first -= lap_steps;
    leg.posted_swaps += lap_steps;
    leg.pivots += lap_steps;
  }
}

/// Whether a relay is the best way for matrices of this many rows.
template <class T>
[[nodiscard]] bool suits(const CudaTraits& gpu, std::size_t batch, unsigned rows) {
  constexpr std::size_t static_bytes = 1024;
  const std::size_t waves = rows < lap_steps ? 1 : 4;
  return rows > warp_size && batch * divide_up(rows, own_columns) <= waves * gpu.multiprocessors &&
         Shared<T>::bytes(rows) + static_bytes <= gpu.shared_bytes;
}

template <class T>
void launch(const Chain& chain, const Panel<T>& corner, unsigned* words) {
  chain.launch(factor<T>,
               {.blocks = corner.batch * divide_up(corner.rows(), own_columns),
                .threads = threads,
                .shared_bytes = Shared<T>::bytes(corner.rows())},
               corner, words);
}

}  // namespace peakline::detail::lu_kernels::relay
