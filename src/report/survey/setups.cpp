#include "report/survey/setups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <set>
#include <utility>

#include "report/survey/groups.hpp"
#include "report/survey/wording.hpp"
#include "results/formats/figures.hpp"
#include "results/history.hpp"

namespace peakline::detail::report {
namespace {

/// A device with more set-ups than this has a history, not rivals: nightly runs, each labelled.
constexpr std::size_t most_setups_of_a_device = 12;

struct Sighting {
  const Run* run;
  const DeviceRecord* device;
  std::string hardware;
};

std::string circumstances_of(const Sighting& seen) {
  return fmt::format("{}\n{}\n{}", seen.run->label, to_text(seen.run->system),
                     to_text(seen.device->facts));
}

Setup setup_of(const std::vector<Sighting>& sightings) {
  Setup setup;
  for (const auto& [run, device, hardware] : sightings) {
    setup.hardware = hardware;
    setup.run = run;
    setup.device = device;
    for (const Fields* annotations : {&run->annotations, &device->annotations}) {
      for (const auto& [name, value] : *annotations) {
        set(setup.annotations, name, value);
      }
    }
  }
  const DeviceRecord& device = *setup.device;
  setup.name = device.name.empty() ? device.id : device.name;
  if (setup.name == unknown_device) {
    setup.name = setup.run->label.empty() ? "unnamed device" : setup.run->label;
  }
  if (setup.run->source.format.empty() && device.id != setup.name) {
    setup.qualifier = device.id;
  }
  return setup;
}

void tell_apart(std::vector<Setup>& setups) {
  std::vector<Setup*> all;
  all.reserve(setups.size());
  for (Setup& setup : setups) {
    all.push_back(&setup);
  }
  const std::initializer_list<std::function<std::string(const Setup*)>> traits{
      [](const Setup* setup) { return setup->run->label; },
      [](const Setup* setup) { return setup->device->id; },
      [](const Setup* setup) { return host_of(*setup->run); },
      [](const Setup* setup) { return day_of(*setup->run); },
      [](const Setup* setup) { return time_of(*setup->run); },
      [](const Setup* setup) {
        return std::filesystem::path(setup->run->source.file).filename().string();
      },
      [&](const Setup* setup) { return fmt::format("#{}", setup - setups.data() + 1); }};
  for (const auto& trait : traits) {
    for (const auto& namesakes : group_by(all, [](const Setup* setup) { return setup->label(); })) {
      if (differ_in(namesakes, trait)) {
        for (Setup* setup : namesakes) {
          setup->qualifier = dotted({setup->qualifier, trait(setup)});
        }
      }
    }
  }
}

/// Where every set-up has the same device, its name tells the reader nothing.
void drop_shared_name(std::vector<Setup>& setups) {
  const auto hardware = [](const Setup& setup) { return setup.hardware + setup.name; };
  const auto needs_name = [](const Setup& setup) {
    return setup.qualifier.empty() || setup.qualifier == setup.device->id;
  };
  if (setups.size() < 2 || differ_in(setups, hardware) || std::ranges::any_of(setups, needs_name)) {
    return;
  }
  for (Setup& setup : setups) {
    const std::string prefix = setup.device->id + std::string(dot_between);
    if (setup.qualifier.starts_with(prefix)) {
      setup.qualifier.erase(0, prefix.size());
    }
    setup.name = std::exchange(setup.qualifier, "");
  }
}

}  // namespace

std::string Setup::label() const { return dotted({name, qualifier}); }

SetupIndex find_setups(const std::vector<const Run*>& runs, const std::vector<std::string>& apart) {
  std::vector<Sighting> sightings;
  for (const Run* run : runs) {
    const DeviceModels models = device_models(*run);
    std::set<std::string_view> measured;
    for (const Result& result : run->results) {
      measured.insert(result.device);
    }
    for (const DeviceRecord& device : run->devices) {
      // Some tools list every device in the machine, measured or not.
      if (measured.contains(device.id) || !device.error.empty()) {
        sightings.push_back({run, &device, models.at(device.id)});
      }
    }
  }
  SetupIndex index;
  for (const auto& of_device :
       group_by(sightings, [](const Sighting& seen) { return seen.hardware; })) {
    const bool is_history = group_by(of_device, circumstances_of).size() > most_setups_of_a_device;
    for (const auto& of_setup : group_by(of_device, [&](const Sighting& seen) {
           return std::to_string(std::ranges::count(apart, seen.run->id)) +
                  (is_history ? "" : circumstances_of(seen));
         })) {
      for (const Sighting& seen : of_setup) {
        index.place_of[seen.device] = index.setups.size();
      }
      index.setups.push_back(setup_of(of_setup));
    }
  }
  tell_apart(index.setups);
  drop_shared_name(index.setups);
  return index;
}

}  // namespace peakline::detail::report
