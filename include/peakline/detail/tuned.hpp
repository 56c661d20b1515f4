#pragma once

#include <cstddef>
#include <initializer_list>
#include <peakline/stream.hpp>
#include <string_view>

namespace peakline::detail {

class SavedShapes;

/// What a call's launch shape is saved by.
struct Workload {
  std::string_view kernel;  ///< the name of the benchmark that tunes it
  std::size_t element_bytes = 0;
  std::size_t size = 0;
  std::size_t batch = 1;
};

/// The launch shape that `peakline tune` has saved for a call on its device.
class Tuned {
 public:
  /// Every knob keeps its built-in value.
  Tuned() = default;
  Tuned(const Stream& stream, const Workload& workload);

  /// Declares a knob, and gives `built_in` or one of `values`, which `tune` tries. They must all
  /// give the same bits, and be the same list for every size. Call it on the caller's thread.
  [[nodiscard]] unsigned pick(std::string_view knob, unsigned built_in,
                              std::initializer_list<unsigned> values) const;

 private:
  Workload workload_;
  const SavedShapes* saved_ = nullptr;
};

}  // namespace peakline::detail
