#include <fmt/format.h>

#include <peakline/benchmark/axis.hpp>
#include <peakline/error.hpp>

#include "harness/axis_values.hpp"

namespace peakline {

using Kind = detail::AxisSpec::Kind;

Axis::Axis(std::string name, Kind kind, std::vector<Value> values) {
  spec_.name = std::move(name);
  spec_.kind = kind;
  spec_.normal = std::move(values);
}

Axis Axis::integers(std::string name, const std::vector<std::int64_t>& values) {
  return {std::move(name), Kind::integer, {values.begin(), values.end()}};
}

Axis Axis::powers_of_two(std::string name, const std::vector<int>& exponents) {
  Axis axis = integers(std::move(name));
  axis.spec_.least = 0;
  for (const int exponent : exponents) {
    axis.spec_.normal.emplace_back(detail::power_of_two(exponent));
  }
  return axis;
}

Axis Axis::floats(std::string name, const std::vector<double>& values) {
  return {std::move(name), Kind::real, {values.begin(), values.end()}};
}

Axis Axis::strings(std::string name, const std::vector<std::string>& values) {
  return {std::move(name), Kind::text, {values.begin(), values.end()}};
}

Axis Axis::choices(std::string name, const std::vector<Value>& values) {
  if (values.empty()) {
    throw InvalidArgument(fmt::format("the axis '{}' has no choices", name));
  }
  Axis axis(std::move(name), static_cast<Kind>(values.front().index()), {values.front()});
  axis.defaults(Effort::full, values);
  axis.spec_.allowed = values;
  return axis;
}

Axis Axis::tunable(std::string name, const std::vector<Value>& values) {
  Axis axis = choices(std::move(name), values);
  axis.spec_.full.reset();
  axis.spec_.is_tunable = true;
  return axis;
}

Axis& Axis::defaults(Effort effort, std::vector<Value> values) {
  for (Value& value : values) {
    value = detail::accept_value(spec_, value);
  }
  switch (effort) {
    case Effort::quick: spec_.quick = std::move(values); break;
    case Effort::normal: spec_.normal = std::move(values); break;
    case Effort::full: spec_.full = std::move(values); break;
  }
  return *this;
}

Axis& Axis::defaults(std::function<std::vector<Value>(const DeviceInfo&, Effort)> by_device) {
  spec_.by_device = std::move(by_device);
  return *this;
}

Axis& Axis::within(double least, double most) {
  spec_.least = least;
  spec_.most = most;
  return *this;
}

Axis& Axis::identified_by(std::function<Value(const Value&)> identity) {
  spec_.identity = std::move(identity);
  return *this;
}

}  // namespace peakline
