#pragma once

#include <functional>
#include <peakline/benchmark/axis.hpp>
#include <peakline/benchmark/terms.hpp>
#include <peakline/detail/problem.hpp>
#include <peakline/device.hpp>
#include <string>
#include <typeindex>
#include <vector>

namespace peakline {

namespace detail {
struct BenchmarkSpec;
struct Catalog;
}  // namespace detail

/// The values of a `type` axis. Numbers are named i32, u64, f32 and so on; any other type has a
/// static member `name`.
template <class... T>
struct Types {};

struct Implementation {
  std::string name;
  Backend backend = Backend::cpu;
  Role role = Role::own;
  std::string version = {};  // NOLINT(readability-redundant-member-init): lets callers omit it
};

/// Cases of one benchmark, each as the values of its first axes, in their order.
using CaseList = std::vector<std::vector<Value>>;

/// Describes a benchmark that has just been registered.
class Benchmark {
 public:
  explicit Benchmark(detail::BenchmarkSpec& spec) : spec_(&spec) {}

  /// The line that `peakline list` shows.
  Benchmark& summary(std::string text);

  /// What `Work::amount` counts, and its rate's base unit. The defaults: "an item", "items/s".
  Benchmark& counts(std::string unit_of_work, std::string rate_unit = "items/s");

  Benchmark& axis(const Axis& axis);

  /// The types of a run that is neither quick nor full. The default is the first.
  Benchmark& default_types(const std::vector<std::string>& names);

  /// Its figure is itself a limit of the device, so it is stated against the rated peak.
  Benchmark& is_peak();

  /// It times the library's kernel of the same name, which has launch shapes to choose on these
  /// back ends. `peakline tune` searches them at each size that a full run gives the axis.
  Benchmark& tunes_library(std::string size_axis, std::vector<Backend> backends);

  /// It measures the caches, so it runs in warm mode whatever `--mode` says.
  Benchmark& is_warm();

  /// Its results give the time of one unit of work, not of a whole call.
  Benchmark& is_latency();

  /// A run with no patterns takes only these of its default cases, unless it is full.
  Benchmark& brief_cases(std::function<CaseList(const DeviceInfo&, Effort)> by_device);

 private:
  detail::BenchmarkSpec* spec_;
};

/// Where a module puts its benchmarks and implementations.
///
/// A problem is a type with a constructor from `Case&` that sets it up, `Work work() const`, and
/// `Mismatch check(Stream&) const`. Each problem type belongs to one benchmark, and any module that
/// sees the type can implement it.
class Registry {
 public:
  explicit Registry(detail::Catalog& catalog) : catalog_(&catalog) {}

  template <class Problem>
  Benchmark benchmark(const std::string& name) {
    return add(name, {detail::erase_problem<Problem>({})});
  }

  /// With a `type` axis over `Problem<T>`.
  template <template <class> class Problem, class... T>
  Benchmark benchmark(const std::string& name, Types<T...> /*types*/) {
    return add(name, {detail::erase_problem<Problem<T>>(detail::type_name<T>())...});
  }

  /// `call(problem, stream)` is timed. It queues its work on the stream.
  template <class Problem, class Call>
  void implement(const Implementation& implementation, const Call& call) {
    add(implementation, typeid(Problem), detail::erase_call<Problem>(call));
  }

  template <template <class> class Problem, class... T, class Call>
  void implement(const Implementation& implementation, Types<T...> /*types*/, const Call& call) {
    (implement<Problem<T>>(implementation, call), ...);
  }

  /// `set_up(problem, case)` is not timed. It compiles, plans or allocates, and returns the timed
  /// call, which takes a `Stream&`.
  template <class Problem, class SetUp>
  void prepare(const Implementation& implementation, const SetUp& set_up) {
    add(implementation, typeid(Problem), detail::erase_set_up<Problem>(set_up));
  }

  template <template <class> class Problem, class... T, class SetUp>
  void prepare(const Implementation& implementation, Types<T...> /*types*/, const SetUp& set_up) {
    (prepare<Problem<T>>(implementation, set_up), ...);
  }

 private:
  Benchmark add(const std::string& name, std::vector<detail::ProblemType> problems);
  void add(const Implementation& implementation, std::type_index problem, detail::Prepare prepare);

  detail::Catalog* catalog_;
};

}  // namespace peakline
