#pragma once

// What the readers and writers share: other tools' figures, as results.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// The id of the device of a result that names none.
inline constexpr std::string_view unknown_device = "unknown";

/// Small enough that no unit, sum or square overflows.
inline constexpr double largest_figure = 1e100;

/// Throws InvalidArgument past the limit, since a name that is written once is copied to each
/// result.
[[nodiscard]] std::string short_name(std::string_view name);

[[nodiscard]] Run imported_run(std::string format);

/// Throws InvalidArgument past the limit.
Result& add_result(Run& run, Result result);

/// Past the first hundred notes, only their number is kept.
void add_note(Run& run, std::string_view note);

[[nodiscard]] Result imported_result(std::string_view benchmark, std::string_view device,
                                     std::string_view implementation);

/// With no name, it goes by its id.
[[nodiscard]] DeviceRecord imported_device(std::string id, std::string name);

/// `samples` is not empty.
[[nodiscard]] Seconds seconds_of_samples(std::vector<double> samples);

/// For samples that were not kept. The interval is that of their mean, by Student's t.
[[nodiscard]] Seconds seconds_of_summary(double centre, std::size_t count = 0,
                                         double deviation = 0);

/// A figure in its tool's unit.
struct ToolFigure {
  double value = 0;
  std::string unit;
  std::optional<Better> better;  ///< if unstated, lower for a time and higher for the rest
  std::vector<double> samples;
};

/// A time becomes `seconds`, with the value as their mean, and anything else a rate in base units.
/// A figure that cannot be, such as NaN or a time of zero, fails the result.
void set_figure(Result& result, ToolFigure figure);

/// In seconds, from a tool that keeps no samples.
struct TimeSummary {
  double mean = 0;
  double median = 0;
  double deviation = 0;
  double count = 0;
};

/// A time that cannot be fails the result.
void set_summarised_time(Result& result, const TimeSummary& time);

/// Does nothing if the result has no time, or the rate cannot be.
void set_rate_beside_time(Result& result, double value, std::string unit);

/// Leaves out a name that a device's own field has, and any fact past the limit.
void add_fact(DeviceRecord& device, std::string_view name, Value value);

/// The rate's, or else "s"; empty for a result with no figure.
[[nodiscard]] std::string unit_of_figure(const Result& result);

/// Empty if there is no such field.
[[nodiscard]] std::string field_text(const Fields& fields, std::string_view name);

[[nodiscard]] std::optional<double> number_of(const Value* value);

/// A whole number, a real one, or else the text.
[[nodiscard]] Value value_of_text(std::string_view text);

}  // namespace peakline::detail
