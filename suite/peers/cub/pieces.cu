#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "pieces/kernel.cuh"
#include "pieces/load_store.hpp"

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

template <int Items, cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store>
__global__ void __launch_bounds__(piece_threads)
    add_one(const std::uint32_t* input, std::uint32_t* output, std::size_t count) {
  constexpr std::size_t size = std::size_t{piece_threads} * Items;
  cub::BlockLoad<std::uint32_t, piece_threads, Items, load> loader;
  cub::BlockStore<std::uint32_t, piece_threads, Items, store> storer;
  const std::size_t first = blockIdx.x * size;
  const bool is_whole = count - first >= size;
  std::uint32_t items[Items];
  if (is_whole) {
    loader.Load(input + first, items);
  } else {
    loader.Load(input + first, items, static_cast<int>(count - first), 0);
  }
  for (std::uint32_t& item : items) {
    ++item;
  }
  if (is_whole) {
    storer.Store(output + first, items);
  } else {
    storer.Store(output + first, items, static_cast<int>(count - first));
  }
}

template <int Items, cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store>
std::function<void(Stream&)> load_store_call(const LoadStore& job) {
  return [&job](Stream& stream) {
    const auto tiles =
        static_cast<unsigned>((job.input.size() - 1) / (std::size_t{piece_threads} * Items) + 1);
    add_one<Items, load, store><<<tiles, piece_threads, 0, cu::handle(stream)>>>(
        job.input.data(), job.output.data(), job.input.size());
    cu::check_launch("pieces");
  };
}

}  // namespace

void register_cub_pieces(Registry& registry) {
  registry.prepare<Pieces>(cub_peer(), PieceTypes{}, [](auto& job, Case& setup) {
    using Call = std::function<void(Stream&)>;
    const Call raking = [&job](Stream& stream) { launch_pieces<CubPieces<true>>(job, stream); };
    const Call by_warps = [&job](Stream& stream) { launch_pieces<CubPieces<false>>(job, stream); };
    return setup.time(raking) < setup.time(by_warps) ? raking : by_warps;
  });
  registry.prepare<LoadStore>(cub_peer(), [](LoadStore& job, Case& setup) {
    const auto wide =
        load_store_call<4, cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_STORE_VECTORIZE>(job);
    const auto striped = load_store_call<8, cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_STRIPED>(job);
    return setup.time(wide) < setup.time(striped) ? wide : striped;
  });
}

}  // namespace peakline::suite
