// The fuzz target of the result readers. `tests/fuzz/run` builds it with libFuzzer.

#include "fuzz/readers.hpp"

#include <algorithm>
#include <cstdint>
#include <peakline/error.hpp>
#include <sstream>
#include <stdexcept>

#include "results/formats/csv.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/json.hpp"
#include "results/formats/writers.hpp"

namespace peakline::test {
namespace {

std::vector<detail::Run> runs_of_bytes(const std::string& bytes) {
  std::istringstream input(bytes);
  return detail::read_runs(input, "input");
}

void require_that(bool holds, const char* promise) {
  if (!holds) {
    throw std::logic_error(promise);
  }
}

void check_run(const detail::Run& run) {
  for (const detail::Result& result : run.results) {
    require_that((result.status == detail::Status::ok) == (result.seconds || result.rate),
                 "a result has a figure if and only if it is ok");
    require_that(std::ranges::count(run.devices, result.device, &detail::DeviceRecord::id) == 1,
                 "a result's device is listed once");
  }
  if (std::ranges::any_of(run.results, detail::has_time)) {
    require_that(
        runs_of_bytes(detail::write_nvbench(run)).at(0).results.size() == run.results.size(),
        "nvbench's format has a state for each result");
    require_that(!runs_of_bytes(detail::write_gbench(run)).empty(),
                 "Google Benchmark's format is read back");
  }
  if (!run.results.empty()) {
    require_that(!runs_of_bytes(detail::write_phoronix({run})).empty(),
                 "Phoronix's format is read back");
    require_that(!detail::write_csv({run}).empty(), "CSV is written");
  }
}

}  // namespace

bool check_readers_on(const std::string& bytes) {
  std::vector<detail::Run> runs;
  try {
    runs = runs_of_bytes(bytes);
  } catch (const InvalidArgument&) {
    return false;
  }
  const std::string json = detail::write_json(runs);
  require_that(detail::write_json(runs_of_bytes(json)) == json, "JSON is a lossless round trip");
  std::ranges::for_each(runs, check_run);
  return true;
}

}  // namespace peakline::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  peakline::test::check_readers_on({data, data + size});
  return 0;
}
