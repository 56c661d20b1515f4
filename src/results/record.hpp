#pragma once

// A run as it is kept. docs/results.md describes each field.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <peakline/benchmark/terms.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

enum class Status : std::uint8_t { ok, skipped, failed, wrong };

enum class Better : std::uint8_t { higher, lower };

// Empty initialisers let a designated initialiser leave out what only imported results have.
// NOLINTBEGIN(readability-redundant-member-init)

/// What a result file held beyond the fields here, as text that only the JSON format reads.
using UnknownFields = std::string;

/// Where a tool gives one figure, it is the median, the mean and both ends of the interval.
struct Seconds {
  double median = 0;
  double mean = 0;
  double ci_low = 0;  ///< of the median
  double ci_high = 0;
  double wall_median = 0;  ///< 0 if unknown
  std::vector<double> samples;
  std::vector<std::size_t> throttled;  ///< indices into `samples`
  std::size_t count = 0;               ///< of the samples, where a tool did not keep them
  double deviation = 0;                ///< their standard deviation; 0 if unknown
};

/// Any figure but a time. An imported result may have `seconds`, a rate or both.
struct Rate {
  double value = 0;
  std::string unit;
  Better better = Better::higher;
  std::vector<double> samples{};  ///< where a tool sampled this figure, and not a time
};

struct Limit {
  double fraction = 0;
  std::string of;  ///< a peak benchmark, or "rated"
  Rate peak;
};

/// The figure from one of the processes of `--repeat`.
struct Repeat {
  Seconds seconds;
  double rate = 0;
};

struct Result {
  std::string benchmark;
  std::string device;
  Fields axes;
  std::string implementation;
  std::string implementation_version;
  Role role = Role::own;
  std::string mode;
  std::string stopped;
  Status status = Status::ok;
  std::string reason;
  bool verified = false;
  std::optional<Seconds> seconds;
  std::optional<Rate> rate;
  std::optional<Limit> limit;
  Fields counters;
  std::vector<std::string> flags;
  std::string remark;
  std::vector<Repeat> repeats;
  Fields annotations{};  ///< a table's other columns, but for those that describe the device
  UnknownFields unknown{};
};

struct DeviceRecord {
  std::string id;
  std::string name;
  std::string kind;
  Fields facts;
  Fields annotations;
  std::string error;  ///< why it was given up before its last case
  UnknownFields unknown{};
};

/// Where an imported run came from. It is empty for a run of our own.
struct Source {
  std::string format;  ///< nvbench, gbench, phoronix, babelstream, clpeak or table
  std::string file;
  std::vector<std::string> notes;  ///< what the file held that is not a result
};

/// Something that the user should know of a device or a node, said at the end of a run.
struct Finding {
  std::string kind;
  std::string device;  ///< a device's id or a host; empty if it is about the whole run
  std::string text;
  std::string advice;
  bool fails = false;  ///< the run exits with status 1
};

/// The one kind of finding that is good news.
inline constexpr const char* passed_finding = "passed";

struct Run {
  std::string id;
  std::string label;
  std::string started;  ///< as 2026-12-25T10:00:00Z; empty if a file does not say
  std::string version;
  std::string commit;
  bool interrupted = false;
  Fields annotations;
  Fields system;
  std::vector<DeviceRecord> devices;
  std::vector<Result> results;
  std::vector<Fields> nodes{};  ///< each one's system, in a run on several ranks
  std::vector<Finding> findings{};
  Source source{};
  UnknownFields unknown{};
};

// NOLINTEND(readability-redundant-member-init)

namespace flag {
inline constexpr std::string_view throttled = "throttled";
inline constexpr std::string_view above_rated_peak = "above_rated_peak";
inline constexpr std::string_view synchronises = "synchronises";
}  // namespace flag

[[nodiscard]] std::string_view name_of(Status status);
[[nodiscard]] std::string_view name_of(Role role);
[[nodiscard]] std::string_view name_of(Better better);

/// How many samples are behind the figure, kept or not; 0 if unknown.
[[nodiscard]] std::size_t sample_count(const Result& result);

/// With every digit that is needed to read it back.
[[nodiscard]] std::string to_text(const Value& value);

/// "type=i32 elements=65536"
[[nodiscard]] std::string to_text(const Fields& fields);

[[nodiscard]] const Value* find(const Fields& fields, std::string_view name);
void set(Fields& fields, std::string name, Value value);

[[nodiscard]] bool is_same_case(const Result& a, const Result& b);

/// Gives the result a status that has no figure.
void reject(Result& result, Status status, std::string reason);

/// Whether it should fail a run. A peer's faults are shown, and do not.
[[nodiscard]] bool is_finding(const Result& result);

}  // namespace peakline::detail
