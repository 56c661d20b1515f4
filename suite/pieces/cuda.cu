#include <peakline/cuda/block.cuh>

#include "pieces/kernel.cuh"
#include "suite.hpp"

namespace peakline::suite {
namespace {

struct OurPieces {
  template <Piece piece, class T>
  __device__ static T apply(T value) {
    if constexpr (piece == Piece::warp_reduce) {
      return cu::warp_reduce(value, cu::Sum<T>{});
    } else if constexpr (piece == Piece::warp_scan) {
      return cu::warp_scan(value, cu::Sum<T>{}, 0).exclusive;
    } else if constexpr (piece == Piece::block_reduce) {
      __shared__ cu::BlockReduce<T, piece_threads> block;
      return block.reduce(value, cu::Sum<T>{});
    } else {
      __shared__ cu::BlockScan<T, piece_threads> block;
      return block.scan(value, cu::Sum<T>{}, 0).exclusive;
    }
  }
};

}  // namespace

void implement_pieces_cuda(Registry& registry) {
  registry.implement<Pieces>(ours(Backend::cuda), PieceTypes{}, [](auto& job, Stream& stream) {
    launch_pieces<OurPieces>(job, stream);
  });
}

}  // namespace peakline::suite
