#pragma once

// The kernel that times a library's pieces. `Library::apply<piece>(value)` is all that differs.

#include <peakline/cuda/runtime.cuh>

#include "pieces/pieces.hpp"

namespace peakline::suite {

template <class Library, Piece piece, class T>
__global__ void __launch_bounds__(piece_threads) repeat_piece(const T* input, T* output) {
  const unsigned index = blockIdx.x * piece_threads + threadIdx.x;
  const T own = input[index];
  T total = 0;
#pragma unroll 4
  for (unsigned round = 0; round < piece_rounds; ++round) {
    total += Library::template apply<piece>(offered(own, round));
    if constexpr (piece == Piece::block_reduce || piece == Piece::block_scan) {
      __syncthreads();
    }
  }
  const bool is_unused = (piece == Piece::warp_reduce && threadIdx.x % 32 != 0) ||
                         (piece == Piece::block_reduce && threadIdx.x != 0);
  output[index] = is_unused ? 0 : total;
}

template <class Library, class T>
void launch_pieces(const Pieces<T>& job, Stream& stream) {
  const auto launch = [&](void (*kernel)(const T*, T*)) {
    kernel<<<piece_blocks, piece_threads, 0, cu::handle(stream)>>>(job.input.data(),
                                                                   job.output.data());
    cu::check_launch("pieces");
  };
  switch (job.piece) {
    case Piece::warp_reduce: return launch(repeat_piece<Library, Piece::warp_reduce, T>);
    case Piece::warp_scan: return launch(repeat_piece<Library, Piece::warp_scan, T>);
    case Piece::block_reduce: return launch(repeat_piece<Library, Piece::block_reduce, T>);
    case Piece::block_scan: return launch(repeat_piece<Library, Piece::block_scan, T>);
  }
}

}  // namespace peakline::suite
