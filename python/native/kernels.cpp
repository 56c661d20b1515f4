#include <nanobind/stl/string.h>

#include <peakline/compact.hpp>
#include <peakline/fft.hpp>
#include <peakline/heap.hpp>
#include <peakline/lu.hpp>
#include <peakline/md5.hpp>
#include <peakline/reduce.hpp>
#include <peakline/scan.hpp>
#include <peakline/sort.hpp>
#include <peakline/top_k.hpp>

#include "native/bindings.hpp"

namespace peakline::python {
namespace {

void scan(Stream& stream, const Input& input, const Output& output, bool exclusive) {
  detail::scan(stream, element_type(input.dtype()), bytes_of(input), bytes_of(output),
               exclusive ? ScanKind::exclusive : ScanKind::inclusive);
}

void reduce(Stream& stream, const Input& input, const Output& output, ReduceOp op) {
  detail::reduce(stream, element_type(input.dtype()), bytes_of(input), bytes_of(output), op);
}

void compact(Stream& stream, const Input& input, const Input& flags, const Output& output,
             const Output& count) {
  detail::compact_by_flags(stream, element_type(input.dtype()), bytes_of(input), bytes_of(flags),
                           bytes_of(output), bytes_of(count));
}

void is_heap(Stream& stream, const Input& input, const Output& answer, bool largest) {
  detail::is_heap(stream, element_type(input.dtype()), bytes_of(input), bytes_of(answer),
                  largest ? HeapPredicate::less : HeapPredicate::greater);
}

void sort(Stream& stream, const Input& input, const Output& output, bool descending) {
  detail::sort(stream, element_type(input.dtype()), bytes_of(input), bytes_of(output),
               descending ? Order::descending : Order::ascending);
}

void sort_pairs(Stream& stream, const Output& keys, const Output& values, bool descending) {
  detail::sort_pairs(stream, element_type(keys.dtype()), bytes_of(keys), bytes_of(values),
                     values.itemsize(), descending ? Order::descending : Order::ascending);
}

void top_k(Stream& stream, const Input& input, std::size_t rows, std::size_t k,
           const Output& values, const Output& indices, bool largest, bool sorted) {
  detail::top_k(
      stream, element_type(input.dtype()), bytes_of(input), k, bytes_of(values), bytes_of(indices),
      {.extreme = largest ? Extreme::largest : Extreme::smallest, .rows = rows, .sorted = sorted});
}

struct AnyFftPlan {
  AnyFftPlan(const std::string& device, bool is_double, std::size_t length)
      : engine(detail::plan_fft(Device(device),
                                is_double ? detail::ElementType::f64 : detail::ElementType::f32,
                                length)) {}

  std::shared_ptr<const detail::FftEngine> engine;
};

void fft(Stream& stream, const AnyFftPlan& plan, const Input& input, const Output& output,
         bool inverse) {
  detail::fft(stream, *plan.engine, bytes_of(input), bytes_of(output),
              inverse ? FftDirection::inverse : FftDirection::forward);
}

void lu(Stream& stream, const Output& matrices, std::size_t n, const Output& pivots,
        const Output& info) {
  detail::lu(stream, element_type(matrices.dtype()), bytes_of(matrices),
             {.n = n, .batch = info.size()}, bytes_of(pivots), bytes_of(info));
}

void md5_of_rows(Stream& stream, const Input& bytes, std::size_t length, const Output& digests) {
  md5(stream, span_of<const std::uint8_t>(bytes), length, span_of<Md5Digest>(digests));
}

void md5_of_ranges(Stream& stream, const Input& bytes, const Input& offsets,
                   const Output& digests) {
  md5(stream, span_of<const std::uint8_t>(bytes), span_of<const std::uint64_t>(offsets),
      span_of<Md5Digest>(digests));
}

}  // namespace

void bind_kernels(nb::module_& module) {
  nb::enum_<ReduceOp>(module, "ReduceOp")
      .value("sum", ReduceOp::sum)
      .value("min", ReduceOp::min)
      .value("max", ReduceOp::max);
  nb::class_<AnyFftPlan>(module, "FftPlan")
      .def(nb::init<const std::string&, bool, std::size_t>(), WithoutGil());
  module.def("scan", scan, WithoutGil())
      .def("reduce", reduce, WithoutGil())
      .def("compact", compact, WithoutGil())
      .def("is_heap", is_heap, WithoutGil())
      .def("sort", sort, WithoutGil())
      .def("sort_pairs", sort_pairs, WithoutGil())
      .def("top_k", top_k, WithoutGil())
      .def("fft", fft, WithoutGil())
      .def("lu", lu, WithoutGil())
      .def("md5_of_rows", md5_of_rows, WithoutGil())
      .def("md5_of_ranges", md5_of_ranges, WithoutGil());
}

}  // namespace peakline::python
