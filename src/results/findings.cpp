#include "results/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "results/contention.hpp"
#include "results/sensed.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

/// An H100 reaches 91% to 100% of its ratings; GDDR with ECC gives up about a fifth.
constexpr double least_share_of_rated = 0.7;

/// Arrays under this size end before the memory is at its full rate.
constexpr double least_telling_bytes = 256 << 20;

class Examination {
 public:
  Examination(const DeviceRecord& device, const std::vector<const Result*>& results,
              std::vector<Finding>& findings)
      : device_(&device), results_(&results), findings_(&findings) {}

  void check_bandwidth() const {
    double best = 0;
    for (const Result* result : *results_) {
      const std::string& name = result->benchmark;
      const bool streams = name == "peak.read" || name == "peak.write" || name == "peak.copy" ||
                           name == "peak.triad";
      if (streams && result->rate && sensed::number(result->axes, "bytes") >= least_telling_bytes) {
        best = std::max(best, result->rate->value);
      } else if (result->limit &&
                 (result->limit->of == "peak.read" || result->limit->of == "peak.copy")) {
        best = std::max(best, result->limit->peak.value);
      }
    }
    check_rating("memory", best, "rated_bytes_per_second", "B/s");
  }

  void check_arithmetic() const {
    double best = 0;
    for (const Result* result : *results_) {
      // A shape that the user chose may be slow on purpose.
      const Fields best_shape{{"type", "f32"}};
      if (result->benchmark == "peak.fma" && result->rate && result->axes == best_shape) {
        best = std::max(best, result->rate->value);
      }
    }
    check_rating("f32 arithmetic", best, "rated_f32_flops", "FLOP/s");
  }

  void check_throttling() const {
    sensed::Words reasons;
    std::set<std::string_view> throttled;
    std::set<std::string_view> measured;
    for (const Result* result : *results_) {
      sensed::Words own = sensed::words(result->counters, sensed::load_throttle_reasons);
      if (std::ranges::count(result->flags, flag::throttled) != 0) {
        own.merge(sensed::words(result->counters, sensed::throttle_reasons));
      }
      measured.insert(result->benchmark);
      if (!own.empty()) {
        throttled.insert(result->benchmark);
        reasons.merge(own);
      }
    }
    // Matrix products and the like take a healthy GPU to its power limit.
    const bool is_widespread = throttled.size() > 3 && 2 * throttled.size() > measured.size();
    if (is_widespread || reasons.size() > reasons.count(sensed::power_cap)) {
      add("throttling",
          fmt::format("throttled in {} of {} benchmarks ({})", throttled.size(), measured.size(),
                      sensed::spoken(reasons)),
          reasons.contains("quota") ? "Raise the CPU quota, or lower OMP_NUM_THREADS."
                                    : "Check the cooling, the power supply and the power limit.");
    }
  }

  void check_settings() const {
    const auto fact = [&](const char* name) { return sensed::number(device_->facts, name); };
    if (const auto lanes = fact(sensed::pcie_lanes), most = fact(sensed::pcie_most_lanes);
        lanes && most && *lanes < *most) {
      add("narrow_link", fmt::format("the PCIe link has {} of its {} lanes", *lanes, *most),
          "Transfers are slower by as much. Check the slot and the riser.");
    }
    if (const auto limit = fact(sensed::power_limit), usual = fact(sensed::default_power_limit);
        limit && usual && *limit < *usual) {
      add("power_limit",
          fmt::format("the power limit is {:.0f} W, under the default of {:.0f} W", *limit, *usual),
          "Heavy kernels run at lower clocks. `nvidia-smi -pl` sets the limit.");
    }
  }

  void check_governor(const Fields& system) const {
    const auto has = [&](const char* name, const char* word) {
      return sensed::words(system, name).contains(word);
    };
    // With Intel's and AMD's own drivers, "powersave" leaves the choice to the energy preference.
    const bool saves = (has("governor", "powersave") || has("governor", "conservative")) &&
                       !has("energy_preference", "performance");
    if (saves && device_->kind == "cpu") {
      add("governor", fmt::format("the CPU's governor is {}", to_text(*find(system, "governor"))),
          "Short calls may run at low clocks. Try `cpupower frequency-set -g performance`.");
    }
  }

  void check_other_work() const {
    const char* advice = "Figures may be low. Measure again when the machine is idle.";
    const auto contended = std::ranges::count_if(
        *results_, [](const Result* result) { return cpu_wait(*result) > 0; });
    if (10 * contended > std::ssize(*results_)) {
      add("busy",
          fmt::format("other work took CPU time from {} of {} results", contended,
                      results_->size()),
          advice);
    }
    double others = 0;
    for (const Result* result : *results_) {
      others = std::max(others, reading(*result, sensed::other_processes));
    }
    if (others > 0) {
      add("busy", fmt::format("{} other process{} had it open", others, others == 1 ? "" : "es"),
          advice);
    }
  }

  void check_memory_errors() const {
    double corrected = 0;
    double uncorrected = 0;
    for (const Result* result : *results_) {
      corrected += reading(*result, sensed::ecc_corrected);
      uncorrected += reading(*result, sensed::ecc_uncorrected);
    }
    if (corrected + uncorrected > 0) {
      add("ecc_errors",
          fmt::format("new ECC errors: {} corrected, {} uncorrected", corrected, uncorrected),
          "The memory may be failing. `nvidia-smi -q -d ECC` gives the totals.");
      findings_->back().fails = uncorrected > 0;
    }
  }

 private:
  static double reading(const Result& result, const char* counter) {
    return sensed::number(result.counters, counter).value_or(0);
  }

  void check_rating(std::string_view part, double best, const char* fact,
                    std::string_view unit) const {
    const double rated = sensed::number(device_->facts, fact).value_or(0);
    if (best > 0 && best < least_share_of_rated * rated) {
      add("under_rated_peak",
          fmt::format("its {} reached {}, {:.0f}% of the rated {}", part, format_rate(best, unit),
                      100 * best / rated, format_rate(rated, unit)),
          "Look for locked clocks, throttling, or another process on the device.");
    }
  }

  void add(const char* kind, std::string text, const char* advice) const {
    findings_->push_back(
        {.kind = kind, .device = device_->id, .text = std::move(text), .advice = advice});
  }

  const DeviceRecord* device_;
  const std::vector<const Result*>* results_;
  std::vector<Finding>* findings_;
};

}  // namespace

ResultsByDevice results_by_device(const Run& run) {
  ResultsByDevice results;
  for (const Result& result : run.results) {
    results[result.device].push_back(&result);
  }
  return results;
}

std::string_view host_of_device(std::string_view id) {
  const std::size_t slash = id.rfind('/');
  return id.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::vector<Finding> examine_devices(const Run& run) {
  std::map<std::string, const Fields*, std::less<>> systems;
  for (const Fields& node : run.nodes) {
    if (const Value* host = find(node, "host")) {
      systems[to_text(*host)] = &node;
    }
  }
  ResultsByDevice results = results_by_device(run);
  std::vector<Finding> findings;
  for (const DeviceRecord& device : run.devices) {
    const auto node = systems.find(host_of_device(device.id));
    const Examination examination(device, results[device.id], findings);
    examination.check_memory_errors();
    examination.check_bandwidth();
    examination.check_arithmetic();
    examination.check_throttling();
    examination.check_settings();
    examination.check_governor(node == systems.end() ? run.system : *node->second);
    examination.check_other_work();
  }
  return findings;
}

}  // namespace peakline::detail
