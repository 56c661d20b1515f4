#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <peakline/benchmark/terms.hpp>
#include <peakline/device.hpp>
#include <string>
#include <vector>

namespace peakline {

/// How much a run measures: `--quick`, neither flag, or `--full`.
enum class Effort : std::uint8_t { quick, normal, full };

namespace detail {

struct AxisSpec {
  enum class Kind : std::uint8_t { integer, real, text };

  std::string name;
  Kind kind = Kind::integer;
  std::vector<Value> normal;
  std::optional<std::vector<Value>> quick;
  std::optional<std::vector<Value>> full;
  std::vector<Value> allowed;  ///< empty if any value is
  bool is_tunable = false;
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();
  std::function<std::vector<Value>(const DeviceInfo&, Effort)> by_device;
  std::function<Value(const Value&)> identity;
};

}  // namespace detail

/// One dimension of a benchmark's cases, with the values that it takes unless `-a` names others.
/// A quick run takes the first value. An axis with no values is left out of the case.
class Axis {
 public:
  [[nodiscard]] static Axis integers(std::string name,
                                     const std::vector<std::int64_t>& values = {});

  /// 2^exponent for each exponent. `-a` may give any integer that is not negative.
  [[nodiscard]] static Axis powers_of_two(std::string name, const std::vector<int>& exponents = {});

  [[nodiscard]] static Axis floats(std::string name, const std::vector<double>& values = {});

  /// `-a` may give any text.
  [[nodiscard]] static Axis strings(std::string name, const std::vector<std::string>& values = {});

  /// `-a` must pick among these. The first is the default, and a full run takes them all.
  [[nodiscard]] static Axis choices(std::string name, const std::vector<Value>& values);

  /// A way of doing the job, such as a block size, that `peakline tune` chooses for each case. The
  /// first value serves until it has. It is a counter of the results, and part of the case only
  /// where `-a` names it.
  [[nodiscard]] static Axis tunable(std::string name, const std::vector<Value>& values);

  /// Replaces the values of one kind of run.
  Axis& defaults(Effort effort, std::vector<Value> values);

  /// Takes the values from the device, as sizes that follow its caches must.
  Axis& defaults(std::function<std::vector<Value>(const DeviceInfo&, Effort)> by_device);

  /// Refuses numbers outside [least, most].
  Axis& within(double least, double most);

  /// Results record `identity(value)` in place of the value, such as a file's hash for its path.
  /// Set-up still sees the value. Throwing InvalidArgument refuses one before anything runs.
  Axis& identified_by(std::function<Value(const Value&)> identity);

  [[nodiscard]] const detail::AxisSpec& spec() const { return spec_; }

 private:
  Axis(std::string name, detail::AxisSpec::Kind kind, std::vector<Value> values);

  detail::AxisSpec spec_;
};

}  // namespace peakline
