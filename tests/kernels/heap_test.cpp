#include "kernels/heap/heap.hpp"

#include <array>
#include <limits>

#include "kernels/heap/reference.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using detail::reference_heap_length;

int step_down(HeapPredicate predicate) { return predicate == HeapPredicate::less ? -1 : 1; }

/// Children are near their parents, so that a comparison with the wrong parent shows. The values
/// cross the place where the top bit changes.
template <class T>
std::vector<T> random_heap(std::size_t count, HeapPredicate predicate) {
  constexpr T middle = std::is_signed_v<T> ? 0 : std::numeric_limits<T>::max() / 2;
  std::vector<T> heap(count, static_cast<T>(middle - static_cast<T>(8 * step_down(predicate))));
  T* values = heap.data();
  for (std::size_t i = 1; i < count; ++i) {
    const int step = static_cast<int>(random_bits(i) % 4) * step_down(predicate);
    values[i] = static_cast<T>(values[(i - 1) / 2] + static_cast<T>(step));
  }
  return heap;
}

template <class T>
T violating(const std::vector<T>& heap, std::size_t child, HeapPredicate predicate) {
  return static_cast<T>(heap[(child - 1) / 2] - static_cast<T>(step_down(predicate)));
}

class Heap : public OnElements {
 protected:
  /// `is_heap_until`'s answer, with which `is_heap`'s must agree.
  template <class T>
  std::uint64_t length_of(Span<T> input, HeapPredicate predicate) {
    const Guarded<std::uint64_t> length(stream(), 1, 1);
    const Guarded<std::uint8_t> answer(stream(), 1, 3);
    is_heap_until(stream(), input, length.span(), predicate);
    is_heap(stream(), input, answer.span(), predicate);
    const std::uint64_t found = length.read()[0];
    EXPECT_EQ(answer.read()[0], found == input.size() ? 1 : 0);
    return found;
  }

  template <class T>
  std::uint64_t length_of(const std::vector<T>& values,
                          HeapPredicate predicate = HeapPredicate::less, std::size_t offset = 0) {
    return length_of(Guarded<T>(stream(), values, offset).span(), predicate);
  }

  /// A violation counts as the last element, and not as the one past it.
  void expect_reference_at_edge_sizes(std::size_t most_bytes) {
    for_each_element("u8 i32 u32 f32", [&]<class T>(T) {
      for (const HeapPredicate predicate : {HeapPredicate::less, HeapPredicate::greater}) {
        const auto sizes = edge_sizes_within<T>(most_bytes);
        const auto heap = random_heap<T>(sizes.back() + 1, predicate);
        const auto buffer = on_device(heap);
        ASSERT_EQ(length_of(buffer.subspan(0, 0), predicate), 0U);
        for (const std::size_t size : sizes) {
          const std::size_t child = std::max<std::size_t>(size, 1);
          upload(stream(), std::vector{violating(heap, child, predicate)},
                 buffer.subspan(child, 1));
          ASSERT_EQ(length_of(buffer.subspan(0, child), predicate), child);
          ASSERT_EQ(length_of(buffer.subspan(0, child + 1), predicate), child);
          upload(stream(), std::vector{heap[child]}, buffer.subspan(child, 1));
        }
      }
    });
  }

  /// `length(input)` must find one violation at each `stride`th place of a heap.
  template <class Length>
  void expect_each_violation_found(std::size_t size, std::size_t stride, const Length& length) {
    const auto heap = random_heap<int>(size, HeapPredicate::less);
    const auto buffer = on_device(heap);
    for (std::size_t child = 1; child < size; child += stride) {
      upload(stream(), std::vector{violating(heap, child, HeapPredicate::less)},
             buffer.subspan(child, 1));
      ASSERT_EQ(length(buffer.subspan(0, size)), child);
      upload(stream(), std::vector{heap[child]}, buffer.subspan(child, 1));
    }
    ASSERT_EQ(length(buffer.subspan(0, size)), size);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Heap, every_back_end(), back_end_name);

TEST_P(Heap, GivesTheFirstViolationOrTheSize) {
  EXPECT_EQ(length_of<int>({9, 5, 8, 1, 6}), 4U);
  EXPECT_EQ(length_of<int>({9, 5, 8, 7, 1, 2, 9}), 3U);
  EXPECT_EQ(length_of<int>({9, 5, 8, 5, 1}), 5U);
  EXPECT_EQ(length_of<int>({1, 5, 2, 5, 4}, HeapPredicate::greater), 4U);
  EXPECT_EQ(length_of(Span<const int>(), HeapPredicate::less), 0U);
}

TEST_P(Heap, MatchesTheReferenceAroundEveryTileSize) { expect_reference_at_edge_sizes(every_size); }

TEST_P(Heap, FindsAViolationAnywhere) {
  const auto length = [&](Span<int> input) { return length_of(input, HeapPredicate::less); };
  expect_each_violation_found(211, 1, length);
  expect_each_violation_found(400'003, 3001, length);
}

TEST_P(Heap, ComparesFloatsAsTheLanguageDoes) {
  std::vector<float> values(1000);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] =
        std::array{0.0F, -0.0F, std::numeric_limits<float>::quiet_NaN()}.at(random_bits(i) % 3);
  }
  EXPECT_EQ(length_of(values), values.size());
  EXPECT_EQ(length_of(values, HeapPredicate::greater), values.size());
}

TEST_P(Heap, MatchesTheStandardLibraryOnRandomRangesAtAnyOffset) {
  EXPECT_TRUE(rc::check([&](bool is_min_heap) {
    const auto predicate = is_min_heap ? HeapPredicate::greater : HeapPredicate::less;
    auto values =
        random_heap<std::uint8_t>(2 + any_under(std::size_t{2} << any_under(20)), predicate);
    for (std::size_t violations = any_under(4); violations > 0; --violations) {
      const std::size_t child = 1 + any_under(values.size() - 1);
      values[child] = violating(values, child, predicate);
    }
    RC_ASSERT(length_of(values, predicate, any_under(16)) ==
              reference_heap_length(values, predicate));
  }));
}

TEST_P(Heap, GivesTheFirstOfVeryManyViolations) {
  auto values = exact_values<int>(700'001);
  std::fill_n(values.begin(), 300'000, 0);
  EXPECT_EQ(length_of(values), reference_heap_length(values, HeapPredicate::less));
}

TEST_P(Heap, RefusesAnAnswerThatIsNotOneSeparateElement) {
  const auto bytes = on_device<std::uint8_t>({3, 1, 2});
  expect_error<InvalidArgument>(
      [&] { is_heap(stream(), bytes.subspan(0, 1), bytes.subspan(1, 2)); },
      "the answer must hold one element, not 2");
  expect_error<InvalidArgument>(
      [&] { is_heap(stream(), bytes.subspan(0, 3), bytes.subspan(1, 1)); },
      "the input and the answer overlap");
  expect_error<InvalidArgument>([&] { is_heap_until(stream(), bytes.subspan(0, 3), {}); },
                                "the length must hold one element, not 0");
}

using CpuHeap = Heap;
INSTANTIATE_TEST_SUITE_P(On, CpuHeap, testing::Values("cpu"), back_end_name);

TEST_P(CpuHeap, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] {
    expect_reference_at_edge_sizes(small_sizes);
    expect_each_violation_found(
        2000, 1, [&](Span<int> input) { return length_of(input, HeapPredicate::less); });
  });
}

using OpenClHeap = Heap;
INSTANTIATE_TEST_SUITE_P(On, OpenClHeap, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClHeap, FindsAViolationAnywhereInTheShapeForOtherDevices) {
  const Buffer<std::uint64_t> length(device(), 1);
  expect_each_violation_found(100'002, 499, [&](Span<int> input) {
    detail::heap_opencl(
        stream(),
        {detail::ElementType::i32, input.bytes(), length.bytes(), HeapPredicate::less, true},
        other_shape());
    return download(stream(), length)[0];
  });
}

}  // namespace
}  // namespace peakline::test
