#include <fmt/format.h>

#include <limits>
#include <mutex>
#include <peakline/benchmark/check.hpp>

#include "harness/staging.hpp"
#include "results/record.hpp"

namespace peakline::detail {

Mismatch check_ranges(Stream& stream, const Bytes& bytes, std::size_t element_size,
                      const std::function<Mismatch(const void*, std::size_t, std::size_t)>& check) {
  std::mutex mutex;
  Mismatch earliest;
  std::size_t earliest_at = std::numeric_limits<std::size_t>::max();
  visit_on_host(stream, bytes, element_size, Access::read,
                [&](void* values, std::size_t first, std::size_t count) {
                  if (Mismatch mismatch = check(values, first, count)) {
                    const std::scoped_lock lock(mutex);
                    if (first < earliest_at) {
                      earliest_at = first;
                      earliest = std::move(mismatch);
                    }
                  }
                });
  return earliest;
}

std::string describe_mismatch(std::size_t index, const Value& found, const Value& expected) {
  return fmt::format("element {} is {}, not {}", index, to_text(found), to_text(expected));
}

}  // namespace peakline::detail
