#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "pieces/kernel.cuh"

namespace peakline::suite {
namespace {

/// CUB's block pieces come in several algorithms; set-up takes the faster of these two sets.
template <bool raking>
struct CubPieces {
  template <Piece piece, class T>
  __device__ static T apply(T value) {
    T result{};
    if constexpr (piece == Piece::warp_reduce) {
      __shared__ typename cub::WarpReduce<T>::TempStorage storage[piece_threads / 32];
      result = cub::WarpReduce<T>(storage[threadIdx.x / 32]).Sum(value);
    } else if constexpr (piece == Piece::warp_scan) {
      __shared__ typename cub::WarpScan<T>::TempStorage storage[piece_threads / 32];
      cub::WarpScan<T>(storage[threadIdx.x / 32]).ExclusiveSum(value, result);
    } else if constexpr (piece == Piece::block_reduce) {
      using Reduce = cub::BlockReduce<T, piece_threads,
                                      raking ? cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY
                                             : cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
      __shared__ typename Reduce::TempStorage storage;
      result = Reduce(storage).Sum(value);
    } else {
      using Scan =
          cub::BlockScan<T, piece_threads,
                         raking ? cub::BLOCK_SCAN_RAKING_MEMOIZE : cub::BLOCK_SCAN_WARP_SCANS>;
      __shared__ typename Scan::TempStorage storage;
      Scan(storage).ExclusiveSum(value, result);
    }
    return result;
  }
};

}  // namespace

void register_cub_pieces(Registry& registry) {
  registry.prepare<Pieces>(cub_peer(), PieceTypes{}, [](auto& job, Case& setup) {
    using Call = std::function<void(Stream&)>;
    const Call raking = [&job](Stream& stream) { launch_pieces<CubPieces<true>>(job, stream); };
    const Call by_warps = [&job](Stream& stream) { launch_pieces<CubPieces<false>>(job, stream); };
    return setup.time(raking) < setup.time(by_warps) ? raking : by_warps;
  });
}

}  // namespace peakline::suite
