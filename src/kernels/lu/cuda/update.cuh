#pragma once

// All that factored columns do to the others, in one kernel: some blocks swap and solve, and the
// rest subtract tiles of the product. The swaps wait for memory and the tiles for arithmetic, so
// the blocks that swap are spread among the others, a little ahead of the tiles that need them.

#include <peakline/cuda/detail/instructions.cuh>

#include "kernels/lu/cuda/product.cuh"
#include "kernels/lu/cuda/swap_and_solve.cuh"

namespace peakline::detail::lu_kernels {

/// What the updates of one stream share. Its words start as zeros.
struct Progress {
  unsigned long long* words = nullptr;  ///< a count of tickets, and a stamp for each solved part
  unsigned long long tickets = 0;       ///< those that earlier launches drew

  [[nodiscard]] static std::size_t words_for(std::size_t batch, unsigned n) {
    return first_stamp + batch * divide_up(n, narrowest_part);
  }

  __device__ void finish(unsigned part) const {
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      store_relaxed(words + first_stamp + part, tickets + 1);
    }
  }

  __device__ void await(unsigned first_part, unsigned parts) const {
    if (threadIdx.x < parts) {
      while (load_acquiring(words + first_stamp + first_part + threadIdx.x) != tickets + 1) {
      }
    }
    __syncthreads();
  }

 private:
  static constexpr unsigned first_stamp = 16;  // in another cache line
};

/// The order of one matrix's blocks: `lead` parts of the band, and then strips of the product's
/// columns, each after as many more parts as it uses up.
struct UpdateOrder {
  unsigned lead;
  unsigned strip_parts;
  unsigned strip_across;  ///< tiles
  unsigned down;
  unsigned strips;

  struct Job {
    bool is_tile;
    unsigned part;
    unsigned row;  ///< in tiles
    unsigned column;
  };

  [[nodiscard]] constexpr unsigned strip_jobs() const { return strip_parts + strip_across * down; }
  [[nodiscard]] constexpr unsigned jobs() const { return lead + strips * strip_jobs(); }

  [[nodiscard]] __device__ Job job(unsigned index) const {
    if (index < lead) {
      return {false, index, 0, 0};
    }
    const unsigned strip = (index - lead) / strip_jobs();
    const unsigned place = (index - lead) % strip_jobs();
    const unsigned tile = place - strip_parts;
    return {place >= strip_parts, lead + strip * strip_parts + place, tile / strip_across,
            strip * strip_across + tile % strip_across};
  }
};

template <class T>
struct Update {
  Band<T> band;
  BandParts parts;
  Product<T> product;
  UpdateOrder order;
  Progress progress;
  Turn turn;
};

template <class Shape, class Worker, class T>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    update_columns(const __grid_constant__ Update<T> update) {
  const BandParts& parts = update.parts;
  begin_turn(update.turn);
  const unsigned ticket = draw_ticket(update.progress.words, update.progress.tickets);
  const unsigned matrix = ticket / update.order.jobs();
  const UpdateOrder::Job job = update.order.job(ticket % update.order.jobs());
  const unsigned first_part = matrix * parts.solved_count();
  if (!job.is_tile && job.part < parts.count()) {
    auto& worker = *dynamic_shared<Worker>();
    worker.prepare(update.band, matrix);
    worker.take(update.band, matrix, parts[job.part]);
    if (job.part < parts.solved_count()) {
      update.progress.finish(first_part + job.part);
    }
  } else if (const unsigned column = job.column * Shape::columns;
             job.is_tile && column < update.product.columns) {
    const unsigned early = update.product.columns - update.band.solved.count;
    const unsigned end = max(min(column + Shape::columns, update.product.columns), early) - early;
    const unsigned first = (max(column, early) - early) / parts.columns();
    update.progress.await(first_part + first,
                          (end + parts.columns() - 1) / parts.columns() - first);
    subtract_tile<Shape>(update.product.from(matrix, job.row * Shape::rows, column));
  }
  end_turn(update.turn);
}

template <class Shape, class Worker, class T>
void launch_update_by(const Chain& chain, const Band<T>& band, const Product<T>& product,
                      std::size_t batch, Progress& progress, Turn turn) {
  constexpr auto strip_columns = static_cast<unsigned>(round_up(256, Shape::columns));
  const BandParts parts = cut_band<Worker>(chain.gpu(), band, batch, band_warps);
  const auto down = static_cast<unsigned>(divide_up(product.rows, Shape::rows));
  const auto strips = static_cast<unsigned>(divide_up(product.columns, strip_columns));
  const unsigned strip_parts = strip_columns / parts.columns();
  const unsigned strip_across = strip_columns / Shape::columns;
  constexpr unsigned lead_waves = 3;  // of tiles, which take about as long as a part
  const auto lead_strips = static_cast<unsigned>(
      1 + divide_up(lead_waves * Shape::resident * chain.gpu().multiprocessors,
                    std::max(1U, down * strip_across)));
  const unsigned lead_columns = lead_strips * strip_columns;
  const unsigned early_columns = std::min(product.columns - band.solved.count, lead_columns);
  const bool interleaves =
      band.height > warp_size && lead_strips < strips && band.swapped.count == 0;
  const UpdateOrder order{
      .lead = interleaves ? (lead_columns - early_columns) / parts.columns() : parts.count(),
      .strip_parts = interleaves ? strip_parts : 0,
      .strip_across = strip_across,
      .down = down,
      .strips = strips};
  const std::size_t blocks = batch * order.jobs();
  chain.launch(update_columns<Shape, Worker, T>,
               {.blocks = blocks,
                .threads = Shape::threads,
                .shared_bytes = std::max(Shape::shared_bytes,
                                         Worker::shared_bytes(band.height, parts.columns()))},
               Update<T>{band, parts, product, order, progress, turn});
  progress.tickets += blocks;
}

/// `product` ends with the band's solved columns. Any before them are solved already, and their
/// count is a multiple of 32 unless they are all.
template <class T>
void launch_update(const Chain& chain, const Band<T>& band, const Product<T>& product,
                   std::size_t batch, Progress& progress, Turn turn) {
  if (band.height == 0 || product.columns + band.swapped.count == 0) {
    return;
  }
  if (band.height <= warp_size) {
    launch_update_by<SmallTiles<T>, LowBand<T>>(chain, band, product, batch, progress, turn);
  } else if (suits_large_tiles(chain.gpu(), product, batch)) {
    launch_update_by<LargeTiles<T>, TallBand<T>>(chain, band, product, batch, progress, turn);
  } else {
    launch_update_by<SmallTiles<T>, TallBand<T>>(chain, band, product, batch, progress, turn);
  }
}

}  // namespace peakline::detail::lu_kernels
