#include "report/survey/ranking.hpp"

#include <algorithm>
#include <set>

#include "report/survey/scores.hpp"

namespace peakline::detail::report {
namespace {

/// One case each says too little where benchmarks are few.
std::size_t most_cases_in_full(std::size_t benchmarks) {
  return benchmarks <= 4 ? 60 : std::max<std::size_t>(24, benchmarks);
}

/// The case that most set-ups have a figure for; of those the first kind, at its largest.
const CaseReadings& main_case(const Topic& topic) {
  const auto reach = [](const CaseReadings& readings) {
    std::set<std::size_t> setups;
    for (const Reading& reading : readings.standing) {
      if (reading.result->status != Status::skipped) {
        setups.insert(reading.setup);
      }
    }
    return setups.size();
  };
  const auto is_larger = [](const Fields& a, const Fields& b) {
    return a != b && std::ranges::equal(a, b, [](const auto& x, const auto& y) {
             return x == y ||
                    (x.first == y.first && std::holds_alternative<std::int64_t>(x.second) &&
                     x.second > y.second);
           });
  };
  const CaseReadings* chosen = &topic.cases.front();
  for (const CaseReadings& readings : topic.cases) {
    if (reach(readings) > reach(*chosen) ||
        (reach(readings) == reach(*chosen) && is_larger(readings.varying, chosen->varying))) {
      chosen = &readings;
    }
  }
  return *chosen;
}

Headline headline_of(const Topic& topic, const CaseReadings& readings, std::size_t setups) {
  Headline headline{&topic, &readings, {}, std::vector<std::optional<double>>(setups)};
  std::vector<Reading> present;
  for (std::size_t setup = 0; setup < setups; ++setup) {
    if (const auto& lead = headline.leads.emplace_back(lead_on(readings, setup))) {
      present.push_back(*lead);
    }
  }
  present = best_first(present, readings.measure);
  for (const Reading& lead : present) {
    if (const auto share = advantage(lead, present.front(), readings.measure)) {
      headline.shares[lead.setup] = share->value;
    }
  }
  return headline;
}

std::set<std::size_t> entrants_of(const Headline& headline) {
  std::set<std::size_t> entrants;
  for (std::size_t setup = 0; setup < headline.shares.size(); ++setup) {
    if (headline.shares[setup]) {
      entrants.insert(setup);
    }
  }
  return entrants;
}

/// Means over different cases could not be compared, so all are over those of the widest field.
void add_ranks(Ranking& ranking) {
  std::set<std::size_t> field;
  for (const Headline& headline : ranking.headlines) {
    if (auto entrants = entrants_of(headline); entrants.size() > field.size()) {
      field = std::move(entrants);
    }
  }
  if (field.size() < 2) {
    return;
  }
  std::vector<Headline> common = ranking.headlines;
  std::erase_if(common, [&](const Headline& headline) { return entrants_of(headline) != field; });
  ranking.common = common.size();
  for (const std::size_t setup : field) {
    std::vector<double> shares;
    shares.reserve(common.size());
    for (const Headline& headline : common) {
      shares.push_back(headline.shares[setup].value_or(0));
    }
    ranking.ranks.push_back(
        {setup, geometric_mean(shares), static_cast<std::size_t>(std::ranges::count(shares, 1.0))});
  }
  std::ranges::sort(ranking.ranks, {},
                    [](const Rank& rank) { return std::pair(-rank.mean_share, rank.setup); });
}

}  // namespace

Ranking rank_setups(const Survey& survey) {
  std::size_t cases = 0;
  for (const Topic& topic : survey.topics) {
    cases += topic.cases.size();
  }
  Ranking ranking;
  ranking.has_every_case = cases <= most_cases_in_full(survey.topics.size());
  for (const Topic& topic : survey.topics) {
    const CaseReadings* only = ranking.has_every_case ? nullptr : &main_case(topic);
    for (const CaseReadings& readings : topic.cases) {
      if (only == nullptr || only == &readings) {
        ranking.headlines.push_back(headline_of(topic, readings, survey.setups.size()));
      }
    }
  }
  add_ranks(ranking);
  return ranking;
}

}  // namespace peakline::detail::report
