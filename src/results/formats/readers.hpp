#pragma once

// Each reader throws InvalidArgument with the place and the cause. Text is UTF-8 with LF line ends.

#include <string>
#include <string_view>
#include <vector>

#include "results/formats/json_view.hpp"
#include "results/record.hpp"

namespace pugi {
class xml_node;  // NOLINT(readability-identifier-naming): pugixml's name
}  // namespace pugi

namespace peakline::detail {

[[nodiscard]] std::vector<Run> read_peakline(const JsonView& file);
[[nodiscard]] std::vector<Run> read_nvbench(const JsonView& file);
[[nodiscard]] std::vector<Run> read_gbench(const JsonView& file);

[[nodiscard]] bool is_xml(std::string_view text);
[[nodiscard]] std::vector<Run> read_xml(std::string_view text);
[[nodiscard]] std::vector<Run> read_phoronix(const pugi::xml_node& root);
[[nodiscard]] std::vector<Run> read_clpeak_xml(const pugi::xml_node& root);

[[nodiscard]] bool is_babelstream_log(std::string_view text);
[[nodiscard]] std::vector<Run> read_babelstream_log(std::string_view text);

[[nodiscard]] bool is_clpeak_log(std::string_view text);
[[nodiscard]] std::vector<Run> read_clpeak_log(std::string_view text);

/// CSV, or the tables of a Markdown document. Its messages start with `name`.
[[nodiscard]] std::vector<Run> read_tables(const std::string& text, const std::string& name);

}  // namespace peakline::detail
