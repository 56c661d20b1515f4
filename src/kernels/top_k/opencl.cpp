#include "kernels/sort/opencl.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "embedded/top_k_source.hpp"
#include "kernels/top_k/top_k.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// As large as top_k.cl's Search.
using Search = std::array<std::uint32_t, 6 + 256>;

/// More rows are taken in batches, which bounds the searches' memory at 4 MiB.
constexpr std::size_t most_rows_at_once = 4096;

template <class Bits>
class OpenClSelector {
  struct Winners {
    Span<Bits> values;
    Span<std::uint64_t> indices;
  };

 public:
  OpenClSelector(Stream& stream, const TopKCall& call, KeyCode<Bits> code, const RadixShape& shape)
      : stream_(&stream),
        call_(call),
        code_(code),
        group_size_(shape.group_size),
        options_(radix_options(sizeof(Bits), shape)),
        stretch_(static_cast<std::uint32_t>(stretch_for(call.rows * call.length, shape))),
        parts_(divide_up(call.length, stretch_)) {
    while (call.sorted && std::size_t{1} << merges_ < call.k) {
      ++merges_;
    }
    const std::size_t rows = std::min(call.rows, most_rows_at_once);
    const std::size_t spare = merges_ == 0 ? 0 : call.rows * call.k;
    const auto memory = OpenClStream::of(stream).scratch<std::byte>(
        rows * (sizeof(Search) + parts_ * sizeof(std::uint32_t)) +
        spare * (sizeof(std::uint64_t) + sizeof(Bits)));
    std::size_t used = 0;
    const auto take = [&]<class T>(Span<T>& span, std::size_t count) {
      span = Span<T>(memory.subspan(used, count * sizeof(T)).bytes());
      used += span.size_bytes();
    };
    take(searches_, rows);
    take(spare_.indices, spare);
    take(spare_.values, spare);
    take(is_live_, rows * parts_);
  }

  /// The winners start on the side from which the last merge writes the output.
  void select() const {
    Winners from{Span<Bits>(call_.values), Span<std::uint64_t>(call_.indices)};
    Winners to = spare_;
    if (merges_ % 2 == 1) {
      std::swap(from, to);
    }
    for (std::size_t row = 0; row < call_.rows; row += most_rows_at_once) {
      select_rows(row, std::min(call_.rows - row, most_rows_at_once), from);
    }
    constexpr std::size_t merging_group = 64;
    const std::uint64_t count = from.values.size();
    for (unsigned merge = 0; merge < merges_; ++merge) {
      launch_with_code(kernel("merge_runs"), *stream_,
                       {divide_up(count, merging_group), merging_group}, code_, from.values,
                       from.indices, to.values, to.indices, count, std::uint64_t{call_.k},
                       std::uint64_t{1} << merge);
      std::swap(from, to);
    }
  }

 private:
  [[nodiscard]] opencl::Kernel kernel(std::string_view name) const {
    return {stream_->device(), embedded::top_k_source, name, options_};
  }

  void select_rows(std::size_t first, std::size_t rows, const Winners& winners) const {
    const auto keys = Span<Bits>(call_.input).subspan(first * call_.length, rows * call_.length);
    const auto length = static_cast<std::uint32_t>(call_.length);
    const auto k = static_cast<std::uint32_t>(call_.k);
    const opencl::Grid by_row{rows, group_size_};
    const opencl::Grid by_stretch{rows * parts_, group_size_};
    kernel("start_searches").launch(*stream_, by_row, searches_, k, length - 1);
    const auto decide = [&](std::uint32_t of_index, std::uint64_t largest) {
      for (std::uint32_t shift = 56; shift < 64; shift -= 8) {
        if (largest >> shift != 0) {
          launch_with_code(kernel("count_matches"), *stream_, by_stretch, code_, keys, length,
                           stretch_, searches_, is_live_, of_index, shift);
          kernel("decide_digit").launch(*stream_, by_row, searches_, of_index, shift);
        }
      }
    };
    decide(0, ~Bits{0});
    decide(1, length - 1);
    launch_with_code(kernel("write_winners"), *stream_, by_stretch, code_, keys, length, stretch_,
                     searches_, is_live_, k, winners.values.subspan(first * k, rows * k),
                     winners.indices.subspan(first * k, rows * k));
  }

  Stream* stream_;
  TopKCall call_;
  KeyCode<Bits> code_;
  std::size_t group_size_;
  std::string options_;
  std::uint32_t stretch_;
  std::size_t parts_;  ///< stretches in a row
  unsigned merges_ = 0;
  Span<Search> searches_;
  Span<std::uint32_t> is_live_;
  Winners spare_;
};

}  // namespace

void top_k_opencl(Stream& stream, const TopKCall& call, const RadixShape& shape) {
  require_32_bit_places("a row of top_k", call.length);
  visit_key_code(call.type, call.order,
                 [&](auto code) { OpenClSelector(stream, call, code, shape).select(); });
}

}  // namespace peakline::detail
