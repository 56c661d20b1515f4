#pragma once

// The SQLite file where runs are kept. docs/store.md describes it.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/history.hpp"
#include "results/record.hpp"

namespace peakline::detail {

class Database;

struct ListedRun {
  std::int64_t number = 0;
  std::string date;  ///< when it started, or else when it was stored
  bool is_finished = true;
  std::size_t results = 0;
  Run run;  ///< without its results
};

struct AddedRun {
  std::int64_t number = 0;
  bool is_new = true;  ///< false if the store had it already
};

inline constexpr std::size_t default_history_length = 100;

/// The file is opened at its first use, and made at the first write. Each call changes it wholly
/// or not at all, and throws Error with the cause.
class Store {
 public:
  /// `named` is the value of --store. If it is empty, PEAKLINE_STORE or the default is taken.
  explicit Store(const std::string& named);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_default() const { return is_default_; }

  /// Makes the file if there is none, and throws if it could not be written.
  void require_writable();

  /// A run whose id is there already is left alone, unless its saving never finished.
  std::vector<AddedRun> add(std::span<const Run> runs);

  /// Saves a run that is still being measured. Its results so far are given apart from it, and
  /// `changed` has the places of those that are new or different since the last call.
  void save_progress(const Run& run, std::span<const Result> results,
                     std::span<const std::size_t> changed);

  /// `change` gets the run without its results, and may change its label and any annotations.
  void edit(std::int64_t number, const std::function<void(Run&)>& change);
  void remove(std::span<const std::int64_t> numbers);

  /// By number, `last`, `last~N`, label (the newest run with it) or id (its first 8 letters do).
  [[nodiscard]] std::optional<std::int64_t> find(const std::string& name) const;
  [[nodiscard]] Run load(std::int64_t number) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<std::string> labels() const;

  /// The last runs to be stored, oldest first.
  [[nodiscard]] std::vector<ListedRun> list(std::size_t last = SIZE_MAX) const;

  [[nodiscard]] std::vector<std::string> benchmarks() const;

  /// The cases of a benchmark, in the order in which they were first stored.
  [[nodiscard]] std::vector<CaseKey> cases(const std::string& benchmark) const;

  /// Each case's `last` newest figures, oldest first.
  [[nodiscard]] std::vector<std::vector<HistoryPoint>> points(std::span<const CaseKey> cases,
                                                              std::size_t last) const;

  /// Of every case of a benchmark.
  [[nodiscard]] std::vector<CaseHistory> history(const std::string& benchmark,
                                                 std::size_t last = default_history_length) const;

 private:
  [[nodiscard]] const Database& for_reading() const;
  [[nodiscard]] const Database& for_writing();

  std::filesystem::path path_;
  bool is_default_ = false;
  mutable std::unique_ptr<Database> database_;
  bool is_open_for_writing_ = false;
};

}  // namespace peakline::detail
