#pragma once

// The words that benchmarks and their results share.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace peakline {

/// The value of an axis or a counter.
using Value = std::variant<std::int64_t, double, std::string>;

enum class Role : std::uint8_t {
  own,   ///< the code under test: a wrong output fails the run
  peer,  ///< a library to compare it with
  step,  ///< a textbook variant
};

namespace detail {

/// Named values, in order.
using Fields = std::vector<std::pair<std::string, Value>>;

}  // namespace detail
}  // namespace peakline
