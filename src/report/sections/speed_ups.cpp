#include "report/sections/speed_ups.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "report/survey/scores.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

using RowKey = std::pair<std::string, std::string>;

class Comparer {
 public:
  Comparer(const Survey& survey, const Baseline& baseline)
      : survey_(&survey), baseline_(&baseline), name_(lower_case(baseline.name)) {}

  [[nodiscard]] bool is_baseline(const std::string& implementation, std::size_t place) const {
    const Setup& setup = survey_->setups[place];
    if (baseline_->kind == Baseline::Kind::run) {
      return std::ranges::count(baseline_->run_ids, setup.run->id) != 0;
    }
    if (baseline_->kind == Baseline::Kind::device) {
      return lower_case(setup.device->id) == name_ || lower_case(setup.device->name) == name_;
    }
    return lower_case(implementation) == name_;
  }

  /// Runs have rows of their own only where a run is the baseline.
  [[nodiscard]] RowKey key_of(const std::string& implementation, std::size_t place) const {
    const Setup& setup = survey_->setups[place];
    return {implementation, baseline_->kind == Baseline::Kind::run
                                ? std::to_string(place)
                                : setup.hardware + '\n' + host_of(*setup.run)};
  }

  /// The baseline's result on the row's own hardware if it has one, and else its best.
  [[nodiscard]] std::optional<Reading> reference_for(const SpeedUp& row, std::vector<Reading> bases,
                                                     const Measure& measure) const {
    const auto narrow = [&](auto is_nearer) {
      if (std::ranges::any_of(bases, is_nearer)) {
        std::erase_if(bases, [&](const Reading& base) { return !is_nearer(base); });
      }
    };
    narrow([&](const Reading& base) { return estimate_of(base, measure).has_value(); });
    if (baseline_->kind != Baseline::Kind::device) {
      const Setup& own = survey_->setups[row.setup];
      narrow([&](const Reading& base) {
        return survey_->setups[base.setup].hardware == own.hardware;
      });
      narrow([&](const Reading& base) { return base.setup == row.setup; });
    }
    if (baseline_->kind == Baseline::Kind::run) {
      narrow(
          [&](const Reading& base) { return base.result->implementation == row.implementation; });
    }
    return lead_of(bases, measure);
  }

 private:
  const Survey* survey_;
  const Baseline* baseline_;
  std::string name_;
};

/// Whatever ran in any case of the benchmark. Peakline runs anywhere, so it is due on every device
/// where it has run something else.
std::vector<SpeedUp> blank_rows(const Survey& survey, const Topic& topic,
                                const Comparer& comparer) {
  std::vector<SpeedUp> bases;
  std::vector<SpeedUp> others;
  std::set<RowKey> seen;
  const auto add_rows = [&](const Topic& from, std::string_view only) {
    for (const CaseReadings& readings : from.cases) {
      for (const Reading& reading : readings.standing) {
        const std::string& by = reading.result->implementation;
        if ((only.empty() || by == only) &&
            seen.insert(comparer.key_of(by, reading.setup)).second) {
          (comparer.is_baseline(by, reading.setup) ? bases : others)
              .push_back({by, reading.setup, {}, {}, {}});
        }
      }
    }
  };
  add_rows(topic, "");
  if (bases.empty()) {
    return {};
  }
  if (std::ranges::count(seen, "peakline", &RowKey::first) != 0) {
    for (const Topic& other : survey.topics) {
      add_rows(other, "peakline");
    }
  }
  bases.insert(bases.end(), others.begin(), others.end());
  return bases;
}

CaseSpeedUps filled(std::vector<SpeedUp> rows, const CaseReadings& readings,
                    const Comparer& comparer) {
  std::map<RowKey, Reading> newest;
  for (const Reading& reading : readings.standing) {
    const auto kept =
        newest.try_emplace(comparer.key_of(reading.result->implementation, reading.setup), reading)
            .first;
    if (reading.result->status != Status::skipped) {
      kept->second = reading;
    }
  }
  std::vector<Reading> bases;
  for (SpeedUp& row : rows) {
    if (const auto found = newest.find(comparer.key_of(row.implementation, row.setup));
        found != newest.end()) {
      row.reading = found->second;
      row.setup = found->second.setup;
      if (comparer.is_baseline(row.implementation, row.setup)) {
        bases.push_back(found->second);
      }
    }
  }
  for (SpeedUp& row : rows) {
    row.reference = comparer.reference_for(row, bases, readings.measure);
    if (row.reading && row.reference) {
      if (const auto ratio = advantage(*row.reading, *row.reference, readings.measure)) {
        row.ratio = ratio->value;
      }
    }
  }
  return {&readings, std::move(rows)};
}

}  // namespace

std::vector<CaseSpeedUps> speed_ups_of(const Survey& survey, const Topic& topic,
                                       const Baseline& baseline) {
  const Comparer comparer(survey, baseline);
  const std::vector<SpeedUp> rows = blank_rows(survey, topic, comparer);
  std::vector<CaseSpeedUps> cases;
  for (const CaseReadings& readings : topic.cases) {
    if (!rows.empty()) {
      cases.push_back(filled(rows, readings, comparer));
    }
  }
  return cases;
}

}  // namespace peakline::detail::report
