#include "top_k.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <peakline/top_k.hpp>
#include <string>
#include <vector>

#include "suite.hpp"

namespace peakline::suite {
namespace {

/// The worst element that a row's output holds. Of its ties, those before `ties_before` beat it.
template <class T>
struct Cut {
  T value{};
  std::uint64_t ties_before = 0;

  [[nodiscard]] bool is_beaten_by(T other, std::uint64_t index) const {
    return other > value || (other == value && index < ties_before);
  }
};

/// What is wrong with a row's output, as far as it shows without the rest of the row.
template <class T>
const char* fault_of_row(const TopK<T>& job, std::size_t row, std::span<const T> values,
                         std::span<const std::uint64_t> indices) {
  for (std::size_t i = 0; i < job.k; ++i) {
    if (indices[i] >= job.length || values[i] != job.key_at(row * job.length + indices[i])) {
      return "a value is not the element at its index";
    }
    if (job.sorted && i > 0 &&
        Cut<T>{values[i - 1], job.breaks_ties_freely ? 0 : indices[i - 1]}.is_beaten_by(
            values[i], indices[i])) {
      return "the output is not sorted";
    }
  }
  std::vector<bool> is_taken(job.length);
  for (const std::uint64_t index : indices) {
    if (is_taken[index]) {
      return "an index is there twice";
    }
    is_taken[index] = true;
  }
  return nullptr;
}

template <class T>
Cut<T> cut_of(std::span<const T> values, std::span<const std::uint64_t> indices, bool free_ties) {
  Cut<T> cut{.value = std::ranges::min(values)};
  for (std::size_t i = 0; i < values.size() && !free_ties; ++i) {
    if (values[i] == cut.value) {
      cut.ties_before = std::max(cut.ties_before, indices[i]);
    }
  }
  return cut;
}

/// Elements of the input that beat their row's cut.
template <class T>
std::size_t count_winners(Stream& stream, const TopK<T>& job, const std::vector<Cut<T>>& cuts) {
  std::atomic<std::size_t> total = 0;
  static_cast<void>(
      check_ranges(stream, job.input, [&](std::size_t first, std::span<const T> range) -> Mismatch {
        while (!range.empty()) {
          const Cut<T> cut = cuts[first / job.length];
          const std::size_t start = first % job.length;
          const std::size_t count = std::min(range.size(), job.length - start);
          std::size_t winners = 0;
          for (std::size_t i = 0; i < count; ++i) {
            winners += cut.is_beaten_by(range[i], start + i) ? 1U : 0U;
          }
          total += winners;
          first += count;
          range = range.subspan(count);
        }
        return std::nullopt;
      }));
  return total;
}

}  // namespace

template <class T>
TopK<T>::TopK(Case& setup)
    : rows(setup.size("rows")),
      length(setup.size("elements")),
      k(setup.size("k")),
      sorted(setup.integer("sorted") == 1),
      distribution(distribution_of(setup)),
      key_at(distribution, length) {
  if (k > length) {
    throw Unsupported("k is more than the elements of a row");
  }
  if (rows > std::numeric_limits<std::size_t>::max() / length) {
    throw OutOfMemory("rows times elements is over 2^64");
  }
  input = setup.input<T>(rows * length, key_at);
  values = setup.output<T>(rows * k);
  indices = setup.output<std::uint64_t>(rows * k);
  setup.poison_with([this](Stream&) { breaks_ties_freely = false; });
}

template <class T>
Work TopK<T>::work() const {
  // The few results would otherwise make it a copy, which is held to a lower limit than a read.
  const bool only_reads = k <= length / 100;
  const auto written = static_cast<double>(values.size_bytes() + indices.size_bytes());
  return {.amount = static_cast<double>(input.size()),
          .bytes_read = static_cast<double>(input.size_bytes()),
          .bytes_written = only_reads ? 0 : written};
}

/// Distinct elements are the best `k` if all that beat the worst of them are among them.
template <class T>
Mismatch TopK<T>::check(Stream& stream) const {
  const std::vector<T> all_values = download(stream, values);
  const std::vector<std::uint64_t> all_indices = download(stream, indices);
  std::vector<Cut<T>> cuts(rows);
  std::size_t winners = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto row_values = std::span(all_values).subspan(row * k, k);
    const auto row_indices = std::span(all_indices).subspan(row * k, k);
    if (const char* fault = fault_of_row(*this, row, row_values, row_indices)) {
      return "row " + std::to_string(row) + ": " + fault;
    }
    cuts[row] = cut_of(row_values, row_indices, breaks_ties_freely);
    for (std::size_t i = 0; i < k; ++i) {
      winners += cuts[row].is_beaten_by(row_values[i], row_indices[i]) ? 1U : 0U;
    }
  }
  if (const std::size_t missing = count_winners(stream, *this, cuts) - winners; missing != 0) {
    return std::to_string(missing) + " elements that were left out beat one that was chosen";
  }
  return std::nullopt;
}

void register_top_k(Registry& registry) {
  registry
      .benchmark<TopK>(
          "top_k", Types<float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>{})
      .summary("The k largest elements of each row, with their indices")
      .counts("an input element")
      .tunes_library("elements", {Backend::cuda, Backend::opencl})
      .axis(keys_axis())
      .axis(Axis::integers("k", {1024}).within(1, 0x1p62).defaults(Effort::full, {50, 1024}))
      .axis(Axis::integers("rows", {1}).within(1, 0x1p62))
      .axis(input_axis())
      .axis(Axis::choices("sorted", {0, 1}));
  for (const Backend backend : built_backends()) {
    registry.implement<TopK>(ours(backend), KeyTypes{}, [](auto& job, Stream& stream) {
      top_k(stream, job.input, job.k, job.values, job.indices,
            {.rows = job.rows, .sorted = job.sorted});
    });
  }
}

}  // namespace peakline::suite
