#include <nanobind/stl/string_view.h>

#include <cstring>
#include <exception>
#include <peakline/error.hpp>
#include <peakline/version.hpp>

#include "native/bindings.hpp"

namespace peakline::python {
namespace {

/// A message may quote a file, whose bytes need not be UTF-8.
void set_error(PyObject* type, const Error& error) {
  const nb::bytes message(error.what(), std::strlen(error.what()));
  PyErr_SetObject(type, message.attr("decode")("utf-8", "replace").ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InvalidArgument& error) {
    set_error(PyExc_ValueError, error);
  } catch (const Unsupported& error) {
    set_error(PyExc_NotImplementedError, error);
  } catch (const OutOfMemory& error) {
    set_error(PyExc_MemoryError, error);
  } catch (const Error& error) {
    set_error(PyExc_RuntimeError, error);
  }
}

void bind_all(nb::module_& module) {
  nb::set_leak_warnings(false);  // a user's globals may hold a model at exit
  nb::register_exception_translator(translate);
  module.def("version", version);
  bind_streams(module);
  bind_kernels(module);
  bind_rays(module);
  bind_benchmark(module);
}

}  // namespace
}  // namespace peakline::python

NB_MODULE(_native, module) { peakline::python::bind_all(module); }  // NOLINT: nanobind's macro
