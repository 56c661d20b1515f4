#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "results/formats/json.hpp"

namespace peakline::detail {

/// Accepts a bare NaN or Infinity, as null. Throws InvalidArgument if it is not JSON, or is past
/// the limits of formats.hpp.
[[nodiscard]] std::shared_ptr<const Json> parse_json(std::string_view text);

/// A place in a JSON document. A member that is missing or null is absent, and reads as empty.
/// A value of the wrong type throws InvalidArgument with its path.
class JsonView {
 public:
  explicit JsonView(const Json& root) : root_(&root), node_(&root) {}

  /// `key` must outlive the view.
  [[nodiscard]] JsonView operator[](std::string_view key) const;
  [[nodiscard]] std::vector<JsonView> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonView>> members() const;

  [[nodiscard]] bool exists() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_list() const;

  /// Throws if it is absent.
  [[nodiscard]] JsonView required() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::size_t count() const;

  /// Null is NaN. What is neither a number nor a string is its JSON text.
  [[nodiscard]] Value value() const;
  [[nodiscard]] Fields fields() const;

  [[nodiscard]] const Json& json() const { return *required().node_; }

  /// The cause reads on from the path: "is not a list".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  [[nodiscard]] JsonView at(const Json& node) const;

  const Json* root_;
  const Json* node_;  ///< for a missing member, the nearest value around it
  std::string_view missing_key_;
};

}  // namespace peakline::detail
