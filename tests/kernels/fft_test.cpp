#include <cmath>
#include <future>
#include <limits>
#include <numbers>
#include <peakline/cpu.hpp>
#include <peakline/fft.hpp>

#include "kernels/fft/maths.hpp"
#include "runtime/backend.hpp"
#include "support/devices.hpp"
#include "support/elements.hpp"
#include "support/fft_trials.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using Lengths = std::vector<std::size_t>;
using Complexes = std::vector<std::complex<float>>;

class Fft : public OnDevice {
 protected:
  /// OpenCL compiles kernels for each length, which takes seconds on a CPU.
  [[nodiscard]] bool compiles_slowly() const {
    return device().backend() == Backend::opencl && !wants_large_tests();
  }

  [[nodiscard]] bool takes_large_cases() const {
    return device().backend() == Backend::cuda || wants_large_tests();
  }

  void expect_right(const Lengths& lengths) {
    for (const std::size_t length : lengths) {
      EXPECT_TRUE(transforms_both_ways<float>(stream(), length));
      if (device().info().has_f64 && !compiles_slowly()) {
        EXPECT_TRUE(transforms_both_ways<double>(stream(), length));
      }
    }
  }

  /// One for each way of working that a back end is likely to have.
  [[nodiscard]] Lengths varied_lengths() const {
    if (compiles_slowly()) {
      return {512};
    }
    if (!takes_large_cases()) {
      return {1, 2, 7, 16, 60, 67, 512, 1000, 4093, 65536};
    }
    return {1,    2,    7,     16,    60,    67,    512,    1000,   4093,
            4096, 8192, 16384, 20011, 32768, 65536, 100000, 1 << 18};
  }

  [[nodiscard]] Complexes transformed(const FftPlan<float>& plan, const Complexes& values,
                                      FftDirection direction = FftDirection::forward) {
    const auto buffer = on_device(values);
    fft(stream(), plan, buffer, buffer, direction);
    return download(stream(), buffer);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Fft, every_back_end(), back_end_name);

TEST_P(Fft, HasFftwsSignsAndScale) {
  const FftPlan<float> plan(device(), 4);
  const Complexes spectrum{{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}};
  EXPECT_EQ(transformed(plan, {1, 2, 3, 4}), spectrum);
  EXPECT_EQ(transformed(plan, spectrum, FftDirection::inverse), (Complexes{4, 8, 12, 16}));
}

TEST_P(Fft, TakesPowersOfTwo) {
  Lengths lengths;
  for (std::size_t length = 1; length <= 1U << (takes_large_cases() ? 20U : 17U); length *= 2) {
    lengths.push_back(length);
  }
  expect_right(compiles_slowly() ? Lengths{1, 2} : lengths);
}

TEST_P(Fft, TakesEveryShortLength) {
  Lengths lengths;
  for (std::size_t length = 3; length <= 70; ++length) {
    lengths.push_back(length);
  }
  expect_right(device().backend() == Backend::opencl ? Lengths{22} : lengths);
}

TEST_P(Fft, TakesSmoothLengths) {
  expect_right(compiles_slowly() ? Lengths{8400}
                                 : Lengths{96, 100, 243, 360, 625, 1000, 1001, 1536, 2187, 2401,
                                           3000, 3721, 6000, 10000, 15625, 30030, 49152});
  if (takes_large_cases()) {
    expect_right({59049, 100000, 3 << 17, 1000000});
  }
}

TEST_P(Fft, TakesLengthsWithLargePrimeFactors) {
  expect_right(compiles_slowly() ? Lengths{4099}
                                 : Lengths{97, 127, 131, 251, 257, 509, 1009, 2042, 2053, 4093,
                                           4099, 8191, 9797, 16381, 20011});
  if (takes_large_cases()) {
    expect_right({32749, 65537, 127 << 10, 1000003});
  }
}

TEST_P(Fft, TransformsASweep) {
  for (const std::size_t length : compiles_slowly() ? Lengths{512} : Lengths{512, 1000, 4093}) {
    EXPECT_TRUE(transforms_a_sweep<float>(stream(), length));
  }
}

TEST_P(Fft, TakesTheLongestLengths) {
  if (!takes_large_cases()) {
    GTEST_SKIP() << "it needs 3 GiB of memory; set PEAKLINE_LARGE_TESTS";
  }
  EXPECT_TRUE(transforms_both_ways<float>(stream(), 1 << 21));
  for (const std::size_t length : Lengths{1 << 23, longest_fft, 14'348'907, 16'777'213}) {
    EXPECT_TRUE(transforms_a_sweep<float>(stream(), length));
  }
  if (device().info().has_f64) {
    EXPECT_TRUE(transforms_a_sweep<double>(stream(), 1 << 21));
    EXPECT_TRUE(transforms_a_sweep<double>(stream(), 1 << 22));
  }
}

TEST_P(Fft, TakesAnyBatchAtAnyOffset) {
  for (const std::size_t length : varied_lengths()) {
    const FftTrials<float> trials(device(), length);
    for (const std::size_t batch : length > 5000 ? Lengths{1, 2} : Lengths{1, 2, 17, 64}) {
      EXPECT_TRUE(trials.run(stream(), {batch, FftDirection::inverse, false, 1, 0}));
      EXPECT_TRUE(trials.run(stream(), {batch, FftDirection::forward, false, 2, 3}));
      EXPECT_TRUE(trials.run(stream(), {batch, FftDirection::forward, true, 1, 0}));
    }
  }
}

// More transforms than run at once, and more bytes than a cache holds.
TEST_P(Fft, TakesLargeBatches) {
  const std::size_t points = takes_large_cases() ? 9'000'000 : 300'000;
  for (const std::size_t length : varied_lengths()) {
    const FftTrials<float> trials(device(), length);
    EXPECT_TRUE(
        trials.run(stream(), {.batch = points / length + 1, .is_in_place = length % 3 == 1}));
  }
}

TEST_P(Fft, TakesF64AtAnOffset) {
  if (!device().info().has_f64) {
    expect_error<Unsupported>([&] { FftPlan<double>(device(), 8); }, "offers no f64");
    return;
  }
  for (const std::size_t length : varied_lengths()) {
    const FftTrials<double> trials(device(), length);
    EXPECT_TRUE(trials.run(stream(), {3, FftDirection::inverse, false, 1, 3}));
  }
}

TEST_P(Fft, KeepsNanInItsOwnTransform) {
  constexpr std::size_t batch = 3;
  for (const std::size_t length : varied_lengths()) {
    SCOPED_TRACE(length);
    const FftTrials<float> trials(device(), length);
    Complexes values = trials.input(batch);
    const Complexes clean = transformed(trials.plan(), values);
    values[length + length / 2] = std::numeric_limits<float>::quiet_NaN();
    const Complexes spoiled = transformed(trials.plan(), values);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool is_nan = std::isnan(spoiled[i].real() + spoiled[i].imag());
      const bool is_right = i / length == 1 ? is_nan : spoiled[i] == clean[i];
      wrong += is_right ? 0U : 1U;
    }
    EXPECT_EQ(wrong, 0U);
    // What the NaN left in the scratch memory must not reach the next call.
    EXPECT_TRUE(same_bits(transformed(trials.plan(), trials.input(batch)), clean));
  }
}

TEST_P(Fft, GivesTheSameBitsAtAnyAlignment) {
  for (const std::size_t length : varied_lengths()) {
    const FftTrials<float> trials(device(), length);
    const Complexes values = trials.input(3);
    const Buffer<std::complex<float>> room(device(), values.size() + 1);
    const auto shifted = room.subspan(1, values.size());
    upload(stream(), values, shifted);
    fft(stream(), trials.plan(), shifted, shifted);
    EXPECT_TRUE(same_bits(download(stream(), shifted), transformed(trials.plan(), values)))
        << length;
  }
}

TEST_P(Fft, StaysWithinItsWorkspace) {
  for (const std::size_t length : compiles_slowly() ? Lengths{512, 8400} : varied_lengths()) {
    const FftPlan<float> plan(device(), length);
    EXPECT_EQ(plan.workspace_bytes(0), 0U);
    for (const std::size_t batch : Lengths{1, 5}) {
      SCOPED_TRACE(testing::Message() << batch << " of length " << length);
      const auto values = on_device(Complexes(batch * length));
      Stream fresh(device());
      fft(fresh, plan, values, values);
      fresh.synchronize();
      EXPECT_LE(fresh.impl().scratch_bytes(), plan.workspace_bytes(batch));
      EXPECT_LE(plan.workspace_bytes(batch),
                (detail::is_smooth(length, 7) ? 1 : 8) * values.size_bytes());
    }
  }
}

TEST_P(Fft, SharesAPlanBetweenThreads) {
  const FftTrials<float> trials(device(), compiles_slowly() ? 512 : 65536);
  const auto use = [&](std::size_t batch) {
    Stream own(device());
    return trials.run(own, {.batch = batch}) && trials.run(own, {.batch = batch + 1});
  };
  auto other = std::async(std::launch::async, use, 1);
  EXPECT_TRUE(use(3));
  EXPECT_TRUE(other.get());
}

TEST_P(Fft, MatchesTheReferenceInRandomCases) {
  if (compiles_slowly()) {
    GTEST_SKIP() << "each length is compiled; set PEAKLINE_LARGE_TESTS";
  }
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    auto draw = [next = seed << 8U](std::size_t count) mutable {
      return random_bits(next++) % count;
    };
    const FftTrials<float> trials(device(), 1 + draw(std::size_t{8} << draw(11)));
    EXPECT_TRUE(trials.run(
        stream(), {1 + draw(20), draw(2) == 0 ? FftDirection::forward : FftDirection::inverse,
                   draw(2) == 0, draw(4), draw(4)}));
  }
}

TEST_P(Fft, TakesAnEmptyBatchAndRefusesBadArguments) {
  for (const std::size_t length : {std::size_t{0}, longest_fft + 1}) {
    expect_error<InvalidArgument>([&] { FftPlan<float>(device(), length); }, "from 1 to 16777216");
  }
  const FftPlan<float> plan(device(), 4);
  const Complexes before(12, 1);
  const auto values = on_device(before);
  fft(stream(), plan, {}, {});
  const auto refuses = [&](std::size_t first, std::size_t input, std::size_t output,
                           const char* cause) {
    expect_error<InvalidArgument>(
        [&] { fft(stream(), plan, values.subspan(0, input), values.subspan(first, output)); },
        cause);
  };
  refuses(0, 6, 6, "not a whole number of transforms of 4");
  refuses(4, 4, 8, "the input has 4 elements and the output 8");
  refuses(4, 8, 8, "overlap in part");
  if (device().backend() != Backend::cpu) {
    const FftPlan<float> elsewhere(Device("cpu"), 4);
    expect_error<InvalidArgument>([&] { fft(stream(), elsewhere, values, values); },
                                  "the plan is for cpu");
  }
  EXPECT_EQ(download(stream(), values), before);
}

TEST(CpuFft, IsRightOnEveryInstructionSet) {
  Stream stream{Device("cpu")};
  for_each_instruction_set([&] {
    for (const std::size_t length : Lengths{3, 22, 67, 512, 1155, 37500}) {
      EXPECT_TRUE(transforms_both_ways<float>(stream, length));
      EXPECT_TRUE(transforms_both_ways<double>(stream, std::min<std::size_t>(length, 1155)));
    }
  });
}

TEST(CpuFft, StacksTinyTransformsInWholeAndPartialTiles) {
  Stream stream{Device("cpu")};
  for_each_instruction_set([&] {
    for (const std::size_t length : Lengths{1, 2, 3, 5, 8, 15}) {
      const FftTrials<float> trials(stream.device(), length);
      for (const std::size_t batch : Lengths{3, 256, 301}) {
        EXPECT_TRUE(trials.run(stream, {batch, FftDirection::inverse, batch % 2 == 1, 1, 0}));
      }
    }
  });
}

TEST(CpuFft, StreamsALargeOutputToAnyAddress) {
  Stream stream{Device("cpu")};
  const std::size_t points = std::size_t{std::min(cpu::thread_count(), 16U)} * 530'000;
  for (const std::size_t length : Lengths{7, 1001, 65536}) {
    const FftTrials<float> trials(stream.device(), length);
    EXPECT_TRUE(trials.run(stream, {.batch = points / length + 1, .output_offset = length % 4}));
  }
}

std::complex<long double> root_by_definition(std::size_t power, std::size_t order) {
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> *
                              static_cast<long double>(power % order) /
                              static_cast<long double>(order));
}

TEST(FftReference, IsTheDefinition) {
  for (const std::size_t length : Lengths{1, 2, 3, 64, 97, 8192, 5000}) {
    std::vector<std::complex<long double>> values(length);
    for (std::size_t i = 0; i < length; ++i) {
      values[i] = {random_bits(i) % 201 - 100.0L, random_bits(~i) % 201 - 100.0L};
    }
    const auto spectrum = suite::reference_fft(values);
    for (std::size_t k = 0; k < length; k += 1 + length / 13) {
      std::complex<long double> sum;
      for (std::size_t i = 0; i < length; ++i) {
        sum += values[i] * root_by_definition(i * k, length);
      }
      EXPECT_LT(std::abs(spectrum[k] - sum), 1e-15 * std::sqrt(length)) << k << " of " << length;
    }
  }
}

TEST(FftMaths, RootsAreRoundedWellAndExactOnTheAxes) {
  for (const std::size_t order : Lengths{1, 2, 3, 8, 1000, 4093, 1 << 25}) {
    const detail::UnitRoots roots(order);
    for (std::size_t power = 0; power < 2 * order; power += 1 + order / 501) {
      const std::complex<long double> found = roots.at<double>(power);
      EXPECT_LT(std::abs(found - root_by_definition(power, order)), 0x1.7p-54);
    }
  }
  EXPECT_EQ(detail::UnitRoots(1000).at<double>(250), std::complex<double>(0, -1));
  EXPECT_EQ(detail::UnitRoots(1000).at<double>(500), std::complex<double>(-1, 0));
}

TEST(FftMaths, Factors) {
  EXPECT_EQ(detail::prime_factors(1), Lengths{});
  EXPECT_EQ(detail::prime_factors(std::size_t{12} * 4093), (Lengths{2, 2, 3, 4093}));
  EXPECT_EQ(detail::next_smooth(2017, 5), 2025U);
  EXPECT_EQ(detail::next_smooth(1700, 5, 256), 2048U);
}

}  // namespace
}  // namespace peakline::test
