#include <peakline/cuda/block.cuh>
#include <peakline/cuda/tile.cuh>

#include "pieces/kernel.cuh"
#include "pieces/load_store.hpp"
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

using WordTile = cu::Tile<std::uint32_t, piece_threads, 2>;

__global__ void __launch_bounds__(piece_threads)
    add_one(const std::uint32_t* input, std::uint32_t* output, std::size_t count) {
  WordTile tile = WordTile::load(input, count, blockIdx.x, 0);
  for (WordTile::Row& row : tile.rows) {
    for (std::uint32_t& item : row.items) {
      ++item;
    }
  }
  tile.store(output, count, blockIdx.x);
}

}  // namespace

void implement_pieces_cuda(Registry& registry) {
  registry.implement<Pieces>(ours(Backend::cuda), PieceTypes{}, [](auto& job, Stream& stream) {
    launch_pieces<OurPieces>(job, stream);
  });
  registry.implement<LoadStore>(ours(Backend::cuda), [](LoadStore& job, Stream& stream) {
    const auto tiles = static_cast<unsigned>(WordTile::tiles_in(job.input.size()));
    add_one<<<tiles, piece_threads, 0, cu::handle(stream)>>>(job.input.data(), job.output.data(),
                                                             job.input.size());
    cu::check_launch("pieces");
  });
}

}  // namespace peakline::suite
