#pragma once

// The extension takes dense arrays that peakline/*.py has checked and allocated.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>

namespace peakline::python {

namespace nb = nanobind;

using Input = nb::ndarray<nb::ro, nb::c_contig>;
using Output = nb::ndarray<nb::c_contig>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Array>
[[nodiscard]] detail::Bytes bytes_of(const Array& array) {
  const bool is_on_host = array.device_type() == nb::device::cpu::value ||
                          array.device_type() == nb::device::cuda_host::value;
  return {is_on_host ? Backend::cpu : Backend::cuda, const_cast<void*>(array.data()), 0,
          array.nbytes()};
}

template <class T, class Array>
[[nodiscard]] Span<T> span_of(const Array& array) {
  return Span<T>(bytes_of(array));
}

/// Throws InvalidArgument for a type that no kernel takes.
[[nodiscard]] detail::ElementType element_type(nb::dlpack::dtype type);

/// `handle` is a `cudaStream_t`, as the frameworks give it.
[[nodiscard]] Stream borrow_stream(const Device& device, std::uintptr_t handle);

void bind_streams(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_rays(nb::module_& module);
void bind_benchmark(nb::module_& module);

}  // namespace peakline::python
