#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <utility>

#include "kernels/sort/cpu_radix.hpp"
#include "kernels/sort/cpu_skew.hpp"
#include "kernels/sort/cpu_tally.hpp"
#include "kernels/sort/sort.hpp"
#include "kernels/sort/tuned.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"
#include "runtime/cpu/vector_unit.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// A bucket of this size and its copy fit a core's second-level cache together.
constexpr unsigned cached_kib = 192;
constexpr std::size_t least_for_two_passes = 2048;  // fewer do not repay the counters
constexpr std::size_t most_to_insert = 24;

/// With AVX-512, vqsort finishes a bucket of keys in half the time of two passes of wide digits,
/// and minds its size little. The digits can then be so narrow that their lines stay in L1.
constexpr unsigned digit_beside_wide_vectors = 8;

/// Partitions by the leading digit that varies, back and forth between the scratch memory and the
/// output, until a bucket fits the cache. All threads share a large bucket; each takes small ones.
template <class Bits, class Value>
class CpuSorter {
  using Array = Items<Bits, Value>;
  static constexpr std::size_t item_bytes = sizeof(Bits) + (Array::has_values ? sizeof(Value) : 0);

  /// Places [first, first + count) of `home`, whose codes differ only in their last `bits` bits.
  struct Bucket {
    Array home;
    std::size_t first = 0;
    std::size_t count = 0;
    unsigned bits = 0;

    [[nodiscard]] Array items() const { return home.from(first); }
  };

 public:
  CpuSorter(CpuStream& stream, KeyCode<Bits> code, Array output, std::size_t count,
            const Tuned& tuned)
      : code_(code),
        output_(output),
        count_(count),
        cached_items_(std::size_t{1024} *
                      tuned.pick("cached_kib", cached_kib, {48, 96, 192, 384, 768}) / item_bytes),
        leans_on_vqsort_(!Array::has_values && vector_unit().bytes >= 64),
        threads_(shares_of(count, cpu::thread_count())) {
    const std::size_t counts_bytes = threads_ * sizeof(DigitCounts);
    const std::size_t keys_bytes = round_up(count * sizeof(Bits), 64);
    auto* memory =
        stream.scratch<std::byte>(counts_bytes + keys_bytes + count * (item_bytes - sizeof(Bits)));
    counts_ = reinterpret_cast<DigitCounts*>(memory);
    scratch_ = {reinterpret_cast<Bits*>(memory + counts_bytes),
                reinterpret_cast<Value*>(memory + counts_bytes + keys_bytes)};
  }

  void sort(Array input) const {
    const Bucket all{.home = input, .count = count_, .bits = 8 * sizeof(Bits)};
    if (!Array::has_values && count_ >= 2 * least_cpu_share) {
      const CodeSample sample(code_, input.keys, count_);
      if (sample.has_few_values() &&
          sort_by_tally(code_, {input.keys, count_}, output_.keys, threads_)) {
        return;
      }
      if (threads_ != 1 && sample.is_skewed()) {
        PivotSorter(code_, scratch_.keys, output_.keys, threads_).sort(input.keys, count_);
        return;
      }
    }
    if (threads_ == 1) {
      sort_alone(all);
    } else {
      partition_and_sort(all, {counts_, threads_});
    }
  }

 private:
  static std::size_t shares_of(std::size_t count, std::size_t threads) {
    return std::clamp<std::size_t>(count / least_cpu_share, 1, threads);
  }

  [[nodiscard]] unsigned widest_digit() const {
    return leans_on_vqsort_ ? digit_beside_wide_vectors : widest_cpu_digit;
  }

  [[nodiscard]] std::size_t most_for_vqsort() const {
    return (leans_on_vqsort_ ? 16 : 2) * cached_items_;
  }

  /// The leading digit of `varying` bits. Keys alone stop at cached buckets; pairs go on to single
  /// items, since the in-cache sort for keys is not stable.
  [[nodiscard]] Digit leading_digit(std::size_t count, Bits varying) const {
    const std::size_t wanted =
        count <= cached_items_ && Array::has_values ? count / 2 : count / 4096;
    const unsigned top = width_of(varying);
    const unsigned bits = std::min({top, std::max(width_of(wanted), 4U), widest_digit()});
    return {.shift = top - bits, .bits = bits};
  }

  /// Counts each share's digits. A sample suggests the digit, and the count shows if it was wrong.
  [[nodiscard]] Digit count_leading_digit(const Bucket& bucket,
                                          std::span<DigitCounts> counts) const {
    const Array items = bucket.items();
    const Bits sample = items.varying_bits(code_, bucket.count, *items.keys, bucket.count / 16 + 1);
    for (Digit digit = leading_digit(bucket.count, sample);;) {
      std::atomic<Bits> varying = 0;
      for_each_share(bucket.count, counts.size(),
                     [&](std::size_t share, std::size_t first, std::size_t count) {
                       const Array own = items.from(first);
                       varying |= digit.bits == 0 ? own.varying_bits(code_, count, *items.keys)
                                                  : own.count_digits(code_, count, *items.keys,
                                                                     digit, counts[share]);
                     });
      if (width_of(varying) == digit.shift + digit.bits) {
        return digit;
      }
      digit = leading_digit(bucket.count, varying);
    }
  }

  /// With a thread for each of `counts`.
  // NOLINTNEXTLINE(misc-no-recursion): each level takes at least four of the key's bits
  void partition_and_sort(const Bucket& bucket, std::span<DigitCounts> counts) const {
    const Digit digit = count_leading_digit(bucket, counts);
    const Array target = bucket.home.keys == scratch_.keys ? output_ : scratch_;
    std::size_t place = bucket.first;
    for (std::size_t value = 0; value < digit.buckets() && digit.bits != 0; ++value) {
      for (DigitCounts& share : counts) {
        place += std::exchange(share[value], place);
      }
    }
    for_each_share(bucket.count, counts.size(),
                   [&](std::size_t share, std::size_t first, std::size_t count) {
                     const Array own = bucket.items().from(first);
                     if (digit.bits == 0) {
                       own.copy_to(output_.from(bucket.first + first), count);
                     } else {
                       own.template scatter<true>(code_, count, digit, counts[share], target);
                     }
                   });
    if (digit.bits != 0) {
      const Bucket parted{target, bucket.first, bucket.count, digit.shift};
      const auto ends = std::span<const std::size_t>(counts.back()).first(digit.buckets());
      if (counts.size() == 1) {
        sort_parts_alone(parted, ends);
      } else {
        sort_parts_together(parted, ends);
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void sort_parts_together(const Bucket& parted, std::span<const std::size_t> shared_ends) const {
    DigitCounts ends;  // the next level counts over `shared_ends`
    std::ranges::copy(shared_ends, ends.begin());
    const auto part = [&](std::size_t index) {
      const std::size_t first = index == 0 ? parted.first : ends[index - 1];
      return Bucket{parted.home, first, ends[index] - first, parted.bits};
    };
    const std::size_t most_alone = std::max(parted.count / (4 * threads_), 4 * least_cpu_share);
    for_each_in_turn(shared_ends.size(), [&](std::size_t index) {
      if (const Bucket own = part(index); own.count <= most_alone) {
        sort_alone(own);
      }
    });
    for (std::size_t index = 0; index < shared_ends.size(); ++index) {
      if (const Bucket large = part(index); large.count > most_alone) {
        partition_and_sort(large, {counts_, shares_of(large.count, threads_)});
      }
    }
  }

  /// Each run of tiny parts is finished as one.
  // NOLINTNEXTLINE(misc-no-recursion)
  void sort_parts_alone(const Bucket& parted, std::span<const std::size_t> ends) const {
    std::size_t run = parted.first;
    std::size_t first = run;
    for (const std::size_t end : ends) {
      if (end - first > most_to_insert) {
        insert({parted.home, run, first - run, parted.bits});
        sort_alone({parted.home, first, end - first, parted.bits});
        run = end;
      }
      first = end;
    }
    insert({parted.home, run, first - run, parted.bits});
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void sort_alone(const Bucket& bucket) const {
    const bool is_cached = bucket.count <= cached_items_;
    if (bucket.count <= most_to_insert || bucket.bits == 0) {
      insert(bucket);
    } else if (is_cached && bucket.count >= least_for_two_passes &&
               bucket.bits <= 2 * widest_digit()) {
      sort_in_two_passes(bucket);
    } else if (!Array::has_values && (bucket.count <= most_for_vqsort() || is_skewed(bucket))) {
      sort_by_vqsort(code_, bucket.items().keys, output_.keys + bucket.first, bucket.count);
    } else {
      DigitCounts counts;
      partition_and_sort(bucket, {&counts, 1});
    }
  }

  [[nodiscard]] Array in_output(const Bucket& bucket) const {
    const Array place = output_.from(bucket.first);
    bucket.items().copy_to(place, bucket.count);
    return place;
  }

  void insert(const Bucket& bucket) const { in_output(bucket).insertion_sort(code_, bucket.count); }

  /// Least significant digit first. Kept out of line, so that its counters stay off the stack of
  /// the recursion.
  [[gnu::noinline]] void sort_in_two_passes(const Bucket& bucket) const {
    Array from = in_output(bucket);
    Array to = scratch_.from(bucket.first);
    const unsigned half = bucket.bits / 2;
    for (const Digit digit : {Digit{0, half}, Digit{half, bucket.bits - half}}) {
      DigitCounts next;
      if (from.count_digits(code_, bucket.count, *from.keys, digit, next) == 0) {
        return;
      }
      std::exclusive_scan(next.data(), next.data() + digit.buckets(), next.data(), std::size_t{0});
      from.template scatter<false>(code_, bucket.count, digit, next, to);
      std::swap(from, to);
    }
  }

  [[nodiscard]] bool is_skewed(const Bucket& bucket) const {
    return CodeSample(code_, bucket.items().keys, bucket.count).is_skewed();
  }

  KeyCode<Bits> code_;
  Array output_;
  std::size_t count_;
  std::size_t cached_items_;
  bool leans_on_vqsort_;
  std::size_t threads_;
  Array scratch_;
  DigitCounts* counts_ = nullptr;  ///< one for each thread
};

/// A value may be a struct that is less aligned than an integer of its size.
template <std::size_t size>
struct Opaque {
  unsigned char bytes[size];
};

template <class Bits, class Value>
void sort_items(Stream& stream, KeyCode<Bits> code, const Bytes& input, const Bytes& output,
                Value* values, const Tuned& tuned) {
  const Span<Bits> sorted(output);
  CpuSorter<Bits, Value>(CpuStream::of(stream), code, {sorted.data(), values}, sorted.size(), tuned)
      .sort({Span<Bits>(input).data(), values});
}

}  // namespace

void sort_cpu(Stream& stream, const SortCall& call) {
  visit_key_code(call.type, call.order, [&](auto code) {
    sort_items(stream, code, call.input, call.output, static_cast<NoValue*>(nullptr),
               tuned_for(stream, call));
  });
}

void sort_pairs_cpu(Stream& stream, const SortPairsCall& call) {
  const Tuned tuned = tuned_for(stream, call);
  visit_key_code(call.type, call.order, [&](auto code) {
    if (call.value_size == 4) {
      sort_items(stream, code, call.keys, call.keys, Span<Opaque<4>>(call.values).data(), tuned);
    } else {
      sort_items(stream, code, call.keys, call.keys, Span<Opaque<8>>(call.values).data(), tuned);
    }
  });
}

}  // namespace peakline::detail
