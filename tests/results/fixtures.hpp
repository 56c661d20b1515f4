#pragma once

// The files in fixtures/, which are also the fuzzer's seeds.

#include <array>
#include <sstream>
#include <string>
#include <string_view>

#include "embedded/babelstream_txt.hpp"
#include "embedded/clpeak_txt.hpp"
#include "embedded/clpeak_xml.hpp"
#include "embedded/gbench_json.hpp"
#include "embedded/nvbench_json.hpp"
#include "embedded/peakline_json.hpp"
#include "embedded/phoronix_xml.hpp"
#include "embedded/table_csv.hpp"
#include "embedded/table_md.hpp"
#include "results/formats/formats.hpp"

namespace peakline::test {

inline constexpr std::array<std::string_view, 9> result_fixtures{
    embedded::babelstream_txt, embedded::clpeak_txt,   embedded::clpeak_xml,
    embedded::gbench_json,     embedded::nvbench_json, embedded::peakline_json,
    embedded::phoronix_xml,    embedded::table_csv,    embedded::table_md};

inline std::vector<detail::Run> runs_in(std::string_view text) {
  std::istringstream input{std::string(text)};
  return detail::read_runs(input, "file");
}

}  // namespace peakline::test
