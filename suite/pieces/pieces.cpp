#include "pieces/pieces.hpp"

#include "pieces/load_store.hpp"
#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_pieces([[maybe_unused]] Registry& registry) {
  if constexpr (has_cuda) {
    const std::vector<Value> pieces{"block_scan", "block_reduce", "warp_scan", "warp_reduce"};
    registry.benchmark<Pieces>("pieces", PieceTypes{})
        .summary("CUDA's warp and block sums and scans, repeated on values in registers")
        .counts("one thread's value in one sum or scan")
        .axis(Axis::choices("piece", pieces).defaults(Effort::normal, pieces));
    registry.benchmark<LoadStore>("pieces.load_store")
        .summary("CUDA's block load and store, on tiles of 32-bit integers")
        .counts("an element")
        .axis(elements_axis());
    implement_pieces_cuda(registry);
  }
}

}  // namespace peakline::suite
