#include "cli/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/output_file.hpp"

namespace peakline::detail {

void Outputs::add(std::string path, std::function<std::string()> content) {
  if (path.empty()) {
    return;
  }
  path = is_standard_output(path) ? "-" : path;
  if (std::ranges::count(outputs_, path, &Output::path) != 0) {
    throw InvalidArgument(fmt::format("two outputs go to '{}'; give each its own file", path));
  }
  if (is_standard_output(path)) {
    console_->reserve_output_for_document();
  } else {
    require_writable(path);
    require_distinct(path, store_);
  }
  outputs_.push_back({.path = std::move(path), .content = std::move(content)});
}

void Outputs::write() const {
  std::string failures;
  for (const auto& [path, content] : outputs_) {
    const std::string text = content();
    try {
      OutputFile file(path, *console_);
      file.write(text);
      file.finish();
    } catch (const Error& failure) {
      failures += (failures.empty() ? "" : "; ") + std::string(failure.what());
    }
  }
  if (!failures.empty()) {
    throw Error(failures);
  }
}

}  // namespace peakline::detail
