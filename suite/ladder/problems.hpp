#pragma once

#include <algorithm>
#include <numeric>
#include <peakline/benchmark.hpp>
#include <string>
#include <vector>

#include "ladder/steps.hpp"

namespace peakline::suite::ladder {

/// A job, and the output that the standard library gives for it.
class Problem {
 public:
  Job job;

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(job.count()),
            .bytes_read = static_cast<double>(job.input.size_bytes()),
            .bytes_written = static_cast<double>(expected_.size() * sizeof(Word))};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, job.output.subspan(0, expected_.size()),
                      [&](std::size_t i) { return expected_[i]; });
  }

 protected:
  Problem(Case& setup, Word (*value_at)(std::size_t), void (*solve)(std::vector<Word>&))
      : job{.input = setup.input<Word>(setup.size("elements"), value_at),
            .output = setup.output<Word>(setup.size("elements")),
            .kept = setup.output<std::uint64_t>(1),
            .work = setup.scratch<Word>(work_words(setup.size("elements"))),
            .block = setup.has("block") ? static_cast<unsigned>(setup.size("block")) : 0},
        expected_(download(setup.stream(), job.input)) {
    solve(expected_);
    // A step must not pass on what another left there.
    setup.poison_with([work = job.work](Stream& stream) { fill_bytes(stream, work, 0xA5); });
  }

  [[nodiscard]] std::size_t expected_count() const { return expected_.size(); }

  static Word any_word(std::size_t index) { return static_cast<Word>(random_bits(index)); }

 private:
  std::vector<Word> expected_;
};

struct ScanProblem : Problem {
  explicit ScanProblem(Case& setup)
      : Problem(setup, any_word, [](std::vector<Word>& words) {
          words.insert(words.begin(), 0);
          words.pop_back();
          std::partial_sum(words.begin(), words.end(), words.begin());
        }) {}
};

struct CompactProblem : Problem {
  explicit CompactProblem(Case& setup)
      : Problem(setup, half_zeros, [](std::vector<Word>& words) { std::erase(words, 0U); }) {}

  [[nodiscard]] Mismatch check(Stream& stream) const {  // NOLINT(*-shadowing-base-method)
    if (const std::uint64_t kept = download(stream, job.kept)[0]; kept != expected_count()) {
      return "the count is " + std::to_string(kept) + ", not " + std::to_string(expected_count());
    }
    return Problem::check(stream);
  }

 private:
  static Word half_zeros(std::size_t index) {
    return random_bits(index) >> 63U == 0 ? 0 : any_word(index);
  }
};

struct SortProblem : Problem {
  explicit SortProblem(Case& setup)
      : Problem(setup, any_word, [](std::vector<Word>& words) { std::ranges::sort(words); }) {}
};

}  // namespace peakline::suite::ladder
