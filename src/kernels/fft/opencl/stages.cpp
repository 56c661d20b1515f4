#include "kernels/fft/opencl/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <iterator>
#include <peakline/error.hpp>

#include "embedded/fft_source.hpp"
#include "kernels/fft/maths.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

// Measured on an H100, in µs for 2^25 points of f32, where a copy takes 177.
constexpr std::size_t usual_tile_bytes = 4096;  // length 512: 181.8; with 8192, 182.3
constexpr std::size_t largest_tile_bytes = std::size_t{32} << 10U;
constexpr std::size_t largest_group = 256;
constexpr std::size_t least_points_an_item = 8;  // length 512: with 16, 183.0
// The neighbouring bytes that neighbouring work items read or write.
constexpr std::size_t wanted_run_bytes = 128;  // length 32: 182; with 32 bytes, 186
constexpr std::size_t least_run_bytes = 64;    // length 2^20: 563 in three stages, 576 in two

constexpr std::size_t largest_odd_radix = 13;
constexpr std::size_t bank_row_bytes = 128;
constexpr std::size_t twist_run = 16;

/// The largest comes first, where there are no twiddles.
std::vector<std::size_t> opencl_radices(std::size_t rows) {
  std::vector<std::size_t> radices;
  for (; rows % 9 == 0; rows /= 9) {
    radices.push_back(9);
  }
  auto twos = static_cast<std::size_t>(std::countr_zero(rows));
  std::ranges::copy(prime_factors(rows >> twos), std::back_inserter(radices));
  for (std::size_t passes = divide_up(twos, 4); passes > 0; --passes) {
    radices.push_back(std::size_t{1} << twos / passes);
    twos -= twos / passes;
  }
  std::ranges::sort(radices, std::greater{});
  return radices;
}

/// `count` factors of `total`, about as large as each other.
std::vector<std::size_t> even_parts(std::size_t total, std::size_t count) {
  std::vector<std::size_t> parts(count, 1);
  std::vector<std::size_t> factors = prime_factors(total);
  for (; !factors.empty(); factors.pop_back()) {
    *std::ranges::min_element(parts) *= factors.back();
  }
  return parts;
}

/// Powers of two have the fewest passes, so another length must be well under the next of them.
std::size_t padded_length(std::size_t length) {
  const std::size_t least = 2 * length - 1;
  return next_smooth(least, 5, std::max<std::size_t>(std::bit_ceil(least) / 8, 1));
}

std::string passes_of(const FftStage& stage) {
  struct Pass {
    std::size_t radix;
    std::size_t done;
    const char* from;
  };
  std::vector<Pass> passes;
  const auto add_transform = [&](const char* from) {
    std::size_t done = 1;
    for (const std::size_t radix : stage.radices) {
      passes.push_back({radix, done, done == 1 ? from : "LOCAL"});
      done *= radix;
    }
  };
  // A pass of radix 1 is a copy, for where a butterfly's neighbours would share too few bytes.
  const auto is_scattered = [&](std::size_t radix) {
    return stage.rows / radix * stage.element_size < wanted_run_bytes;
  };
  if (stage.radices.empty() || (stage.columns() == 1 && is_scattered(stage.radices.front()))) {
    passes.push_back({1, 1, "LOCAL"});
  }
  add_transform("LOCAL");
  if (stage.filters) {
    add_transform("FILTERED");
  }
  if (!stage.radices.empty() && stage.columns() == 1 && is_scattered(stage.radices.back())) {
    passes.push_back({1, 1, "LOCAL"});
  }
  passes.front().from = "GLOBAL";
  std::string text;
  for (const Pass& pass : passes) {
    text += fmt::format(" PASS({}, {}, {}, {})", pass.radix, pass.done, pass.from,
                        &pass == &passes.back() ? "GLOBAL" : "LOCAL");
  }
  return text;
}

std::size_t points_held(const FftStage& stage) {
  std::size_t most = divide_up(stage.rows * stage.width, stage.group_size);
  for (const std::size_t radix : stage.radices) {
    most = std::max(most, divide_up(stage.rows / radix * stage.width, stage.group_size) * radix);
  }
  return most;
}

std::string odd_roots_text() {
  std::string text = fmt::format("constant Real odd_roots[][{}] = {{", 2 * largest_odd_radix);
  for (std::size_t radix = 1; radix <= largest_odd_radix; radix += 2) {
    const UnitRoots roots(radix);
    text += '{';
    for (std::size_t power = 0; power < radix; ++power) {
      const std::complex<double> root = roots.at<double>(power);
      text += fmt::format("LITERAL({:.17e}), LITERAL({:.17e}), ", root.real(), root.imag());
    }
    text += "},\n";
  }
  return text + "};\n";
}

/// The rows of each stage. `largest_tile` is in points.
std::vector<std::size_t> rows_of_stages(std::size_t total, std::size_t largest_tile,
                                        std::size_t element_size) {
  if (total <= largest_tile) {
    return {total};
  }
  const std::vector<std::size_t> halves = even_parts(total, 2);
  const bool fits = std::ranges::max(halves) * least_run_bytes <= largest_tile * element_size;
  return fits ? halves : even_parts(total, 3);
}

}  // namespace

std::vector<FftStage> fft_stages(std::size_t length, std::size_t element_size, GroupLimits limits) {
  const std::size_t total = is_smooth(length, largest_odd_radix) ? length : padded_length(length);
  const std::size_t room = limits.local_bytes * bank_row_bytes / (bank_row_bytes + element_size);
  const std::size_t largest_tile = std::min(largest_tile_bytes, room) / element_size;
  std::vector<FftStage> stages;
  std::size_t done = 1;
  const auto add_stage = [&](std::size_t rows) {
    std::size_t width = std::max<std::size_t>(usual_tile_bytes / element_size / rows, 1);
    if (rows < total) {
      width = std::bit_floor(
          std::min(std::max(width, wanted_run_bytes / element_size), largest_tile / rows));
    }
    if (rows > largest_tile) {
      throw Unsupported(fmt::format("fft: {} bytes of local memory are too few for a length of {}",
                                    limits.local_bytes, length));
    }
    const std::vector<std::size_t> radices = opencl_radices(rows);
    const std::size_t held = std::max(radices.empty() ? 0 : radices.front(), least_points_an_item);
    const std::size_t group_size =
        std::min({round_up(divide_up(rows * width, held), 32), largest_group, limits.items});
    stages.push_back({element_size, length, total, done, rows, width, group_size, radices});
    done *= rows;
  };
  const std::vector<std::size_t> parts = rows_of_stages(total, largest_tile, element_size);
  std::ranges::for_each(parts, add_stage);
  if (total != length) {
    // In reverse, the second transform starts on the very columns that the first ends on.
    stages.back().filters = true;
    done = parts.back();
    std::for_each(parts.rbegin() + 1, parts.rend(), add_stage);
    stages.front().chirps_input = true;
    stages.back().chirps_output = true;
  }
  return stages;
}

std::string source_of(const FftStage& stage) {
  std::string source = stage.element_size == sizeof(std::complex<float>)
                           ? "typedef float Real;\ntypedef float2 Complex;\n"
                             "#define LITERAL(digits) digits##f\n"
                           : "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                             "typedef double Real;\ntypedef double2 Complex;\n"
                             "#define LITERAL(digits) digits\n";
  const auto define = [&](const char* name, std::size_t value) {
    source += fmt::format("#define {} {}U\n", name, value);
  };
  define("SIGNAL", stage.signal);
  define("TOTAL", stage.total);
  define("DONE", stage.done);
  define("DONE_OUT", stage.filters ? 1 : stage.done);
  define("ROWS", stage.rows);
  define("WIDTH", stage.width);
  define("GROUP_SIZE", stage.group_size);
  define("HELD", points_held(stage));
  define("SKEW", bank_row_bytes / stage.element_size);
  define("TWIST_RUN", twist_run);
  define("CHIRPS_INPUT", stage.chirps_input ? 1 : 0);
  define("CHIRPS_OUTPUT", stage.chirps_output ? 1 : 0);
  return fmt::format("{}#define PASSES{}\n{}{}", source, passes_of(stage), odd_roots_text(),
                     embedded::fft_source);
}

template <class T>
std::vector<std::complex<T>> tables_of(const FftStage& stage) {
  std::vector<std::complex<T>> tables;
  std::size_t done = 1;
  for (const std::size_t radix : stage.radices) {
    const UnitRoots roots(done * radix);
    for (std::size_t leg = 1; leg < radix; ++leg) {
      for (std::size_t bin = 0; bin < done; ++bin) {
        tables.push_back(roots.at<T>(leg * bin));
      }
    }
    done *= radix;
  }
  tables.resize(stage.rows);
  const UnitRoots roots(stage.done * stage.rows);
  for (std::size_t row = 0; row < stage.rows && stage.done > 1; ++row) {
    for (std::size_t bin = 0; bin < stage.done; bin += twist_run) {
      tables.push_back(roots.at<T>(row * bin));
    }
    for (std::size_t bin = 0; bin < twist_run; ++bin) {
      tables.push_back(roots.at<T>(row * bin));
    }
  }
  return tables;
}

template std::vector<std::complex<float>> tables_of(const FftStage&);
template std::vector<std::complex<double>> tables_of(const FftStage&);

}  // namespace peakline::detail
