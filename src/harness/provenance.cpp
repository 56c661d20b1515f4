#include "harness/provenance.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <peakline/version.hpp>
#include <random>

#include "runtime/machine.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::string random_uuid() {
  std::random_device random;
  const auto bits = [&](unsigned count) { return std::uint64_t{random()} >> (32 - count); };
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", bits(32), bits(16), bits(12),
                     0x8000U | bits(14), bits(16), bits(32));
}

std::string working_directory_commit() {
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): a fixed command
  std::FILE* git = popen("git rev-parse --verify --quiet HEAD 2>/dev/null", "re");
  if (git == nullptr) {
    return {};
  }
  std::array<char, 128> line{};
  const std::size_t length = std::fread(line.data(), 1, line.size(), git);
  return pclose(git) == 0 ? std::string(trim({line.data(), length})) : "";
}

}  // namespace

Run start_run(std::string label) {
  Run run;
  run.id = random_uuid();
  run.label = std::move(label);
  run.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  run.version = version();
  run.commit = working_directory_commit();
  run.system = describe_system();
  return run;
}

Fields describe_system() {
  const auto facts = describe_machine();
  return {facts.begin(), facts.end()};
}

DeviceRecord describe_device(const DeviceInfo& device) {
  const auto whole = [](auto number) { return static_cast<std::int64_t>(number); };
  constexpr std::array answers{"", "no", "yes"};
  DeviceRecord record;
  record.id = device.id;
  record.name = device.name;
  record.kind = device.is_cpu ? "cpu" : "gpu";
  record.facts = {
      {"driver", device.driver},
      {"uuid", device.uuid},
      {"architecture", device.architecture},
      {"compute_units", whole(device.compute_units)},
      {"has_ray_cores", answers.at(static_cast<std::size_t>(device.has_ray_cores))},
      {"ray_cores", whole(device.ray_cores)},
      {"memory_bytes", whole(device.memory_bytes)},
      {"cache_bytes", whole(device.cache_bytes)},
      {"boost_clock_hz", whole(device.boost_clock_hz)},
      {"memory_clock_hz", whole(device.memory_clock_hz)},
      {"rated_bytes_per_second", whole(device.rated.bytes_per_second)},
      {"rated_f16_flops", whole(device.rated.f16_flops)},
      {"rated_f32_flops", whole(device.rated.f32_flops)},
      {"rated_f64_flops", whole(device.rated.f64_flops)},
  };
  std::erase_if(record.facts, [](const auto& fact) {
    return fact.second == Value("") || fact.second == Value(0);
  });
  return record;
}

}  // namespace peakline::detail
