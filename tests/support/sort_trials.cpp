#include "support/sort_trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <peakline/buffer.hpp>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "kernels/top_k/reference.hpp"
#include "sorting/keys.hpp"

namespace peakline::test {
namespace {

/// Elements of 4 or 8 bytes, each in a word of its own.
using Words = std::vector<std::uint64_t>;

template <class Key>
std::uint64_t word_of(Key key) {
  return std::bit_cast<detail::BitsOf<Key>>(key);
}

template <class Key>
std::vector<Key> as_keys(const Words& words) {
  std::vector<Key> keys(words.size());
  std::ranges::transform(words, keys.begin(), [](std::uint64_t word) {
    return std::bit_cast<Key>(static_cast<detail::BitsOf<Key>>(word));
  });
  return keys;
}

std::uint64_t hard_key(KeyPattern pattern, std::size_t bits, std::size_t index) {
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - bits);
  const std::uint64_t any = random_bits(index) & all;
  const std::uint64_t choice = random_bits(~index) >> 8U;
  const std::uint64_t infinity = bits == 32 ? 0x7F800000U : 0x7FF0000000000000U;
  const std::array<std::uint64_t, 6> magnitudes{0,      1, infinity - 1, infinity, infinity + 1,
                                                all / 2};
  switch (pattern) {
    case KeyPattern::extremes: return magnitudes.at(choice % 6) | (any & ~(all / 2));
    case KeyPattern::one_heavy: return choice % 10 == 0 ? any : all / 3;
    case KeyPattern::narrow: return choice % 5000 == 0 ? any : all / 5 ^ any % 1024;
    case KeyPattern::any_magnitude: return any >> (choice % bits);
    case KeyPattern::periodic: return any / 256 + (index % 64 == 0 ? all / 256 * 100 : 0);
    case KeyPattern::clusters:
      return (random_bits(choice % 300) << (bits / 2) | any >> (bits / 2)) & all;
    default: return any;
  }
}

Words make_keys(const SortTrial& trial) {
  Words words(trial.count * trial.rows);
  const std::size_t first = trial.seed * 64 * trial.count;
  detail::visit_wide_element(trial.type, [&]<class Key>(Key) {
    const suite::Keys<Key> usual(static_cast<suite::Distribution>(trial.pattern),
                                 std::max<std::size_t>(trial.count, 1));
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = trial.pattern < KeyPattern::any_bits
                     ? word_of(usual(first + i))
                     : hard_key(trial.pattern, 8 * sizeof(Key), first + i);
      if (trial.alter) {
        words[i] = static_cast<detail::BitsOf<Key>>(trial.alter(words[i], i));
      }
    }
  });
  return words;
}

Words reference_indices(const SortTrial& trial, const Words& keys, std::size_t k) {
  Words indices;
  detail::visit_wide_element(trial.type, [&]<class Key>(Key) {
    const Extreme extreme = trial.order == Order::ascending ? Extreme::smallest : Extreme::largest;
    indices = detail::reference_top_k(as_keys<Key>(keys), k, {extreme, trial.rows});
  });
  return indices;
}

/// For each row of `k` indices, those elements of that row of `words`.
Words gather(const Words& words, const Words& indices, std::size_t length, std::size_t k) {
  Words gathered(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    gathered[i] = words[i / k * length + indices[i]];
  }
  return gathered;
}

/// Elements on the device, with guard bytes on both sides.
class Guarded {
 public:
  Guarded(Stream& stream, const Words& words, std::size_t width, std::size_t offset)
      : stream_(&stream),
        width_(width),
        start_(margin + offset * width),
        size_(words.size() * width),
        buffer_(stream.device(), start_ + size_ + margin) {
    std::vector<std::uint8_t> bytes(buffer_.size(), guard);
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(&bytes[start_ + i * width], &words[i], width);
    }
    upload(stream, bytes, buffer_);
  }

  [[nodiscard]] detail::Bytes bytes() const { return buffer_.subspan(start_, size_).bytes(); }

  [[nodiscard]] Words read() const {
    const std::vector<std::uint8_t> bytes = download(*stream_, buffer_);
    const auto is_guard = [](std::uint8_t byte) { return byte == guard; };
    EXPECT_TRUE(std::ranges::all_of(std::span(bytes).first(start_), is_guard) &&
                std::ranges::all_of(std::span(bytes).last(margin), is_guard))
        << "a guard byte was overwritten";
    Words words(size_ / width_);
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(&words[i], &bytes[start_ + i * width_], width_);
    }
    return words;
  }

 private:
  static constexpr std::size_t margin = 256;
  static constexpr std::uint8_t guard = 0xA5;

  Stream* stream_;
  std::size_t width_;
  std::size_t start_;
  std::size_t size_;
  Buffer<std::uint8_t> buffer_;
};

struct Comparison {
  const char* name;
  const Words& found;
  const Words& expected;
};

testing::AssertionResult verdict(const SortTrial& trial, const std::vector<Comparison>& arrays) {
  for (const auto& [name, found, expected] : arrays) {
    if (const auto [wrong, right] = std::ranges::mismatch(found, expected); wrong != found.end()) {
      constexpr std::array types{"i32", "u32", "i64", "u64", "f32", "f64"};
      return testing::AssertionFailure() << fmt::format(
                 "{}[{}] is {:#x}, not {:#x}: {} x {} {}, pattern {}, descending {}, offsets {} "
                 "and {}, in place {}, {}-byte values, k {}, sorted {}, seed {}",
                 name, wrong - found.begin(), *wrong, *right, trial.rows, trial.count,
                 types.at(static_cast<std::size_t>(trial.type)), static_cast<int>(trial.pattern),
                 trial.order == Order::descending, trial.offset, trial.other_offset, trial.in_place,
                 trial.value_size, trial.k, trial.sorted, trial.seed);
    }
  }
  return testing::AssertionSuccess();
}

/// Puts each row of an unsorted answer in order of index.
void order_by_index(Words& indices, Words& values, std::size_t k) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> row(k);
  for (std::size_t first = 0; first < indices.size(); first += k) {
    for (std::size_t i = 0; i < k; ++i) {
      row[i] = {indices[first + i], values[first + i]};
    }
    std::ranges::sort(row);
    for (std::size_t i = 0; i < k; ++i) {
      std::tie(indices[first + i], values[first + i]) = row[i];
    }
  }
}

}  // namespace

SortTrial varied_trial(std::size_t count, std::size_t seed) {
  auto next = [draw = seed << 8U](std::size_t choices) mutable {
    return (random_bits(draw++) >> 16U) % choices;
  };
  const bool is_aligned = next(2) == 0;
  return {.count = count,
          .type = key_types.at(next(key_types.size())),
          .pattern = static_cast<KeyPattern>(next(key_patterns)),
          .order = static_cast<Order>(next(2)),
          .offset = is_aligned ? 0 : next(16),
          .other_offset = is_aligned ? 0 : next(16),
          .in_place = next(2) == 0,
          .value_size = 4 + 4 * next(2),
          .sorted = next(2) == 0,
          .seed = seed};
}

std::vector<std::size_t> sizes_around_tiles(std::size_t most) {
  std::set<std::size_t> sizes{0, 1, 2, 3};
  for (std::size_t power = 8; power <= most; power *= 2) {
    for (const std::size_t size : {power, 3 * power, 5 * power}) {
      if (size == power || (power >= 256 && power <= 4096 && size <= most)) {
        sizes.insert({size - 1, size, size + 1});
      }
    }
  }
  return {sizes.begin(), sizes.end()};
}

testing::AssertionResult sort_holds(Stream& stream, const SortTrial& trial,
                                    const Runner<detail::SortCall>& run) {
  const std::size_t width = detail::size_of(trial.type);
  const Words keys = make_keys(trial);
  const Guarded input(stream, keys, width, trial.offset);
  const Guarded apart(stream, Words(trial.in_place ? 0 : keys.size(), 7), width,
                      trial.other_offset);
  const Guarded& output = trial.in_place ? input : apart;
  if (run) {
    run(stream, {trial.type, input.bytes(), output.bytes(), trial.order});
  } else {
    detail::sort(stream, trial.type, input.bytes(), output.bytes(), trial.order);
  }
  Words sorted(keys.size());
  detail::visit_wide_element(trial.type, [&]<class Key>(Key) {
    std::ranges::transform(detail::reference_sort(as_keys<Key>(keys), trial.order), sorted.begin(),
                           word_of<Key>);
  });
  return verdict(trial, {{"output", output.read(), sorted},
                         {"input", input.read(), trial.in_place ? sorted : keys}});
}

testing::AssertionResult sort_pairs_holds(Stream& stream, const SortTrial& trial,
                                          const Runner<detail::SortPairsCall>& run) {
  const Words keys = make_keys(trial);
  Words values(keys.size());
  for (std::size_t i = 0; i < values.size(); ++i) {  // a wide value uses both of its halves
    values[i] = trial.value_size == 4 ? i : i | ~i << 32U;
  }
  const Guarded key_array(stream, keys, detail::size_of(trial.type), trial.offset);
  const Guarded value_array(stream, values, trial.value_size, trial.other_offset);
  if (run) {
    run(stream,
        {trial.type, key_array.bytes(), value_array.bytes(), trial.value_size, trial.order});
  } else {
    detail::sort_pairs(stream, trial.type, key_array.bytes(), value_array.bytes(), trial.value_size,
                       trial.order);
  }
  const Words places = reference_indices(trial, keys, trial.count);
  return verdict(trial, {{"keys", key_array.read(), gather(keys, places, 0, trial.count)},
                         {"values", value_array.read(), gather(values, places, 0, trial.count)}});
}

testing::AssertionResult top_k_holds(Stream& stream, const SortTrial& trial,
                                     const Runner<detail::TopKCall>& run) {
  const std::size_t width = detail::size_of(trial.type);
  const Words keys = make_keys(trial);
  const Words poison(trial.rows * trial.k, ~std::uint64_t{6});
  const Guarded input(stream, keys, width, trial.offset);
  const Guarded value_array(stream, poison, width, trial.other_offset);
  const Guarded index_array(stream, poison, sizeof(std::uint64_t), trial.other_offset / 2);
  if (run) {
    run(stream, {trial.type, input.bytes(), value_array.bytes(), index_array.bytes(), trial.rows,
                 trial.count, trial.k, trial.order, trial.sorted});
  } else {
    const Extreme extreme = trial.order == Order::ascending ? Extreme::smallest : Extreme::largest;
    detail::top_k(stream, trial.type, input.bytes(), trial.k, value_array.bytes(),
                  index_array.bytes(), {extreme, trial.rows, trial.sorted});
  }
  Words indices = index_array.read();
  Words values = value_array.read();
  Words best_indices = reference_indices(trial, keys, trial.k);
  Words best_values = gather(keys, best_indices, trial.count, trial.k);
  if (!trial.sorted) {
    order_by_index(indices, values, trial.k);
    order_by_index(best_indices, best_values, trial.k);
  }
  return verdict(trial, {{"indices", indices, best_indices},
                         {"values", values, best_values},
                         {"input", input.read(), keys}});
}

}  // namespace peakline::test
