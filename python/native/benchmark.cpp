// Runs the harness in this process, on the cases that peakline/_case.py sets up.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <exception>
#include <optional>
#include <peakline/error.hpp>

#include "harness/device_run.hpp"
#include "harness/modules.hpp"
#include "harness/provenance.hpp"
#include "native/bindings.hpp"
#include "report/terminal.hpp"
#include "results/findings.hpp"
#include "results/formats/json.hpp"
#include "results/store/store.hpp"

namespace peakline::python {
namespace {

template <class T>
T field(nb::handle object, const char* name) {
  return nb::cast<T>(object.attr(name));
}

template <class T>
using Named = std::vector<std::pair<std::string, T>>;

/// Ctrl-C or sys.exit. It is no std::exception, which the harness would take for one failed step.
struct Stop {
  std::exception_ptr cause;
};

/// Runs a step that calls Python, and throws what it raises as the harness expects it.
template <class Step>
auto in_python(const Step& step) {
  const nb::gil_scoped_acquire gil;
  try {
    return step();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) {
      throw Stop{std::current_exception()};
    }
    const std::string reason =
        field<std::string>(error.type(), "__name__") + ": " + nb::str(error.value()).c_str();
    if (error.matches(PyExc_NotImplementedError) || error.matches(PyExc_MemoryError)) {
      throw Unsupported(reason);
    }
    throw Error(reason);
  }
}

/// Gathers the run, and knows which case is being set up.
class Session final : public detail::Listener {
 public:
  Session(nb::handle plan, detail::Run& run)
      : plan_(plan), run_(&run), outer_(std::exchange(current(), this)) {}
  ~Session() override { current() = outer_; }

  /// A problem's constructor gets its Case and nothing else.
  static Session*& current() {
    thread_local Session* session = nullptr;  // NOLINT(*-non-const-global-variables)
    return session;
  }

  [[nodiscard]] nb::object set_up_case() const { return plan_.attr("set_up")(axes_); }

  void device_opened(const detail::DeviceRecord& device, std::size_t /*cases*/) override {
    run_->devices = {device};
  }

  void case_started(std::size_t /*index*/, const std::vector<detail::Result>& results) override {
    axes_ = results.front().axes;
  }

  void step_started(const detail::Step& /*step*/) override {
    in_python([] {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
    });
  }

  void case_finished(const std::vector<detail::Result>& results) override {
    run_->results.insert(run_->results.end(), results.begin(), results.end());
  }

  /// The result has the reason.
  void device_faulted(const std::string& /*reason*/) override {}

 private:
  nb::handle plan_;
  detail::Run* run_;
  Session* outer_;
  detail::Fields axes_;
};

void release_with_gil(const nb::object* object) {
  const nb::gil_scoped_acquire gil;
  delete object;
}

class PythonProblem {
 public:
  explicit PythonProblem(Case& setup) {
    in_python([&] {
      case_.reset(new nb::object(Session::current()->set_up_case()));
      const nb::object job = case_->attr("job");
      work_ = {.amount = field<double>(*case_, "amount"),
               .bytes_read = field<double>(job, "bytes_read"),
               .bytes_written = field<double>(job, "bytes_written"),
               .flops = field<double>(job, "flops"),
               .flop_type = field<std::string>(job, "flop_type"),
               .suits_matrix_units = field<bool>(job, "suits_matrix_units")};
      // The clock goes to the callable's stream, so that no framework has to be told of ours.
      if (setup.device().backend == Backend::cuda) {
        setup.stream() =
            borrow_stream(setup.stream().device(), field<std::uintptr_t>(*case_, "stream"));
      }
      setup.poison_with([this](Stream& /*stream*/) { invoke("poison"); });
      if (!job.attr("restore").is_none()) {
        setup.restore_with([this](Stream& /*stream*/) { invoke("restore"); });
      }
    });
  }

  [[nodiscard]] Work work() const { return work_; }

  [[nodiscard]] Mismatch check(Stream& /*stream*/) const {
    return in_python([&] { return nb::cast<Mismatch>(case_->attr("check")()); });
  }

  template <class... Arguments>
  void invoke(const char* method, const Arguments&... arguments) const {
    in_python([&] { case_->attr(method)(arguments...); });
  }

 private:
  std::unique_ptr<nb::object, void (*)(const nb::object*)> case_{nullptr, release_with_gil};
  Work work_;
};

Axis axis_like(const std::string& name, const Value& value) {
  if (std::holds_alternative<std::string>(value)) {
    return Axis::strings(name);
  }
  return std::holds_alternative<double>(value) ? Axis::floats(name) : Axis::integers(name);
}

/// The plan's benchmark, and the peaks for its limits.
detail::Catalog catalog_for(nb::handle plan, Backend backend) {
  detail::Catalog catalog = detail::load_modules({}).catalog;
  std::erase_if(catalog.benchmarks, [](const auto& benchmark) { return !benchmark.is_peak; });
  Registry registry(catalog);
  Benchmark benchmark = registry.benchmark<PythonProblem>(field<std::string>(plan, "name"));
  benchmark.counts("an item", field<std::string>(plan, "unit"));
  for (const auto& [name, values] : field<Named<std::vector<Value>>>(plan, "axes")) {
    benchmark.axis(axis_like(name, values.front()).defaults(Effort::normal, values));
  }
  for (const auto& [role, group] : {std::pair(Role::own, "own"), std::pair(Role::peer, "peers")}) {
    for (const auto& [name, version] : field<Named<std::string>>(plan, group)) {
      registry.prepare<PythonProblem>(
          {.name = name, .backend = backend, .role = role, .version = version},
          [name](const PythonProblem& problem, Case& /*setup*/) {
            problem.invoke("prepare", name);
            return [&problem, name](Stream& /*stream*/) { problem.invoke("call", name); };
          });
    }
  }
  return catalog;
}

detail::Request request_for(nb::handle plan) {
  detail::Request request;
  request.device = field<std::string>(plan, "device");
  request.selection.patterns = {field<std::string>(plan, "pattern")};
  request.method.mode = field<bool>(plan, "is_warm") ? detail::Mode::warm : detail::Mode::cold;
  request.method.samples = field<std::size_t>(plan, "samples");
  request.method.max_seconds = field<double>(plan, "max_time");
  return request;
}

/// A run that is kept even if `measure` is interrupted.
class MeasuredRun {
 public:
  explicit MeasuredRun(std::string label) : run_(detail::start_run(std::move(label))) {}

  void measure(nb::handle plan) {
    const detail::Request request = request_for(plan);
    const detail::Catalog catalog = catalog_for(plan, Device(request.device).backend());
    Session session(plan, run_);
    try {
      const nb::gil_scoped_release without_gil;
      detail::run_device(catalog, request, session);
    } catch (const Stop& stop) {
      run_.interrupted = true;
      std::rethrow_exception(stop.cause);
    }
    run_.findings = detail::examine_devices(run_);
  }

  [[nodiscard]] bool has_results() const { return !run_.results.empty(); }
  [[nodiscard]] std::string json() const { return detail::write_json({run_}); }

  [[nodiscard]] std::string table() const {
    return detail::device_report(run_.devices.at(0), run_.results, detail::Colour::off) +
           detail::findings_report(run_, detail::Colour::off);
  }

  [[nodiscard]] std::int64_t save(const std::string& store) const {
    return detail::Store(store).add({&run_, 1}).front().number;
  }

 private:
  detail::Run run_;
};

}  // namespace

void bind_benchmark(nb::module_& module) {
  module.def(
      "require_writable", [](const std::string& store) { detail::Store(store).require_writable(); },
      WithoutGil());
  nb::class_<MeasuredRun>(module, "Run")
      .def(nb::init<std::string>())
      .def("measure", &MeasuredRun::measure)
      .def("has_results", &MeasuredRun::has_results)
      .def("json", &MeasuredRun::json)
      .def("table", &MeasuredRun::table)
      .def("save", &MeasuredRun::save, WithoutGil());
}

}  // namespace peakline::python
