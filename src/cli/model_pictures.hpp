#pragma once

#include <map>
#include <string>

#include "report/document/document.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// Draws the models that results name by their hash, once each.
class ModelPictures {
 public:
  /// The result has a `model` axis. A model that is not at hand gives a note.
  [[nodiscard]] report::Block of(const Result& result);

 private:
  std::map<std::string, report::Block> drawn_;
};

}  // namespace peakline::detail
