#include "pieces/pieces.hpp"

#include "suite.hpp"

namespace peakline::suite {

void register_pieces([[maybe_unused]] Registry& registry) {
  if constexpr (has_cuda) {
    const std::vector<Value> pieces{"block_scan", "block_reduce", "warp_scan", "warp_reduce"};
    registry.benchmark<Pieces>("pieces", PieceTypes{})
        .summary("CUDA's warp and block sums and scans, repeated on values in registers")
        .counts("one thread's value in one sum or scan")
        .axis(Axis::choices("piece", pieces).defaults(Effort::normal, pieces));
    implement_pieces_cuda(registry);
  }
}

}  // namespace peakline::suite
