// Every value of every knob gives the bits that the built-in shape gives, which the kernels' own
// tests hold to a reference. PEAKLINE_TEST_SHAPES runs those in other shapes too.

#include <algorithm>
#include <numeric>
#include <peakline/fft.hpp>
#include <peakline/lu.hpp>
#include <peakline/md5.hpp>
#include <peakline/scene.hpp>

#include "support/devices.hpp"
#include "support/meshes.hpp"
#include "support/values.hpp"
#include "tuning/hook.hpp"

namespace peakline::test {
namespace {

class EveryShape : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!IsSkipped() && device().backend() == Backend::opencl && device().info().is_cpu &&
        std::getenv("PEAKLINE_TEST_SHAPES") == nullptr) {
      GTEST_SKIP() << "each shape is another slow compilation; set PEAKLINE_TEST_SHAPES to try";
    }
  }

  /// `call` gives its output. Returns how many knobs it has.
  template <class Call>
  std::size_t expect_same_in_every_shape(const Call& call) {
    std::size_t turns = 0;
    std::size_t knobs = 0;
    const auto expected = [&] {
      const detail::PickHook count([&](const detail::Pick& pick) {
        turns = std::max(turns, pick.values.size());
        ++knobs;
      });
      return call();
    }();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const detail::PickHook vary(
          [&](detail::Pick& pick) { pick.value = pick.values[turn % pick.values.size()]; });
      EXPECT_TRUE(same_bits(call(), expected)) << "value " << turn << " of each knob";
    }
    return knobs;
  }

  template <class T>
  [[nodiscard]] Buffer<T> zeros(std::size_t count) {
    return on_device(std::vector<T>(count));
  }

  /// Returns how many knobs the three calls have.
  template <class T>
  std::size_t expect_same_totals(const std::vector<T>& values) {
    const auto input = on_device(values);
    return expect_same_in_every_shape([&] {
      const auto output = zeros<T>(values.size() + 2);
      scan(stream(), input, output.subspan(2, values.size()), ScanKind::inclusive);
      reduce(stream(), input, output.subspan(0, 1));
      transform_reduce(stream(), input, output.subspan(1, 1), Transform::square);
      return download(stream(), output);
    });
  }

  [[nodiscard]] std::size_t size() const { return device().info().is_cpu ? 300'007 : 3'000'017; }
};

INSTANTIATE_TEST_SUITE_P(On, EveryShape, every_back_end(), back_end_name);

TEST_P(EveryShape, GivesTheSameIntegerTotals) {
  EXPECT_GT(expect_same_totals(exact_values<std::int64_t>(size())), 0U);
}

TEST_P(EveryShape, LeavesFloatTotalsAlone) {
  EXPECT_EQ(expect_same_totals(rounding_values(size())), 0U);
}

TEST_P(EveryShape, SelectsTheSameElements) {
  std::vector<int> values = exact_values<int>(size());
  std::make_heap(values.begin(), values.end() - 1000);
  const auto input = on_device(values);
  EXPECT_GT(expect_same_in_every_shape([&] {
              constexpr std::size_t k = 100;
              const auto kept = zeros<int>(size());
              const auto best = zeros<int>(k);
              const auto places = zeros<std::uint64_t>(k + 3);
              compact(stream(), input, Compare::less, 0, kept, places.subspan(k, 1));
              is_heap_until(stream(), input, places.subspan(k + 1, 1));
              arg_min(stream(), input, best.subspan(0, 1), places.subspan(k + 2, 1));
              top_k(stream(), input, k, best, places.subspan(0, k), {.sorted = true});
              std::vector<std::uint64_t> all = download(stream(), places);
              const std::vector<int> elements = download(stream(), kept);
              all.insert(all.end(), elements.begin(), elements.end());
              return all;
            }),
            0U);
}

TEST_P(EveryShape, SortsIntoTheSameOrder) {
  const std::vector<float> values = exact_values<float>(size());
  std::vector<float> places(size());
  std::iota(places.begin(), places.end(), 0.0F);
  EXPECT_GT(expect_same_in_every_shape([&] {
              const auto keys = on_device(values);
              const auto moved = on_device(places);
              sort_pairs(stream(), keys, moved);
              std::vector<float> both = download(stream(), moved);
              sort(stream(), moved, Order::descending);
              const std::vector<float> sorted = download(stream(), moved);
              both.insert(both.end(), sorted.begin(), sorted.end());
              return both;
            }),
            0U);
}

TEST_P(EveryShape, FindsTheSameDistances) {
  if (device().backend() == Backend::cpu || !device().info().has_f64) {
    GTEST_SKIP() << "ray queries have no knobs here";
  }
  const Scene scene(Model(sphere(1, 3)), device());
  const auto coordinate = [](std::size_t i) {
    return static_cast<double>(random_bits(i) % 999) / 500;
  };
  std::vector<Vec3> points(20'011);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {coordinate(3 * i), coordinate(3 * i + 1), coordinate(3 * i + 2)};
  }
  const auto input = on_device(points);
  EXPECT_GT(expect_same_in_every_shape([&] {
              const auto distances = zeros<double>(points.size());
              closest(stream(), scene, 1, input, distances);
              return download(stream(), distances);
            }),
            0U);
}

TEST_P(EveryShape, GivesTheSameTransforms) {
  if (device().backend() == Backend::cpu) {
    GTEST_SKIP() << "the native FFT has no knob";
  }
  using Complex = std::complex<float>;
  constexpr std::size_t length = 1 << 15;
  const std::vector<float> parts = rounding_values(2 * length * 37);
  const auto input = on_device(parts);
  const FftPlan<float> plan(device(), length);
  EXPECT_EQ(expect_same_in_every_shape([&] {
              const auto output = zeros<float>(parts.size());
              fft(stream(), plan, Span<const Complex>(input.bytes()),
                  Span<Complex>(output.bytes()));
              return download(stream(), output);
            }),
            1U);
}

using EveryOpenClShape = EveryShape;
INSTANTIATE_TEST_SUITE_P(On, EveryOpenClShape, testing::Values("opencl:0"), back_end_name);

TEST_P(EveryOpenClShape, GivesTheSameFactors) {
  constexpr std::size_t n = 200;
  EXPECT_EQ(expect_same_in_every_shape([&] {
              const auto matrix = on_device(rounding_values(n * n));
              const auto pivots = zeros<std::int32_t>(n);
              const auto info = zeros<std::int32_t>(1);
              lu(stream(), matrix, {.n = n, .leading = n}, pivots, info);
              return download(stream(), matrix);
            }),
            device().info().is_cpu ? 0U : 1U);
}

TEST_P(EveryOpenClShape, GivesTheSameDigests) {
  constexpr std::size_t count = 1001;
  constexpr std::size_t length = 70;
  const auto bytes = on_device(exact_values<std::uint8_t>(count * length));
  EXPECT_EQ(expect_same_in_every_shape([&] {
              const auto digests = zeros<std::uint32_t>(4 * count);
              md5(stream(), bytes, length, Span<Md5Digest>(digests.bytes()));
              return download(stream(), digests);
            }),
            device().info().is_cpu ? 0U : 1U);
}

}  // namespace
}  // namespace peakline::test
