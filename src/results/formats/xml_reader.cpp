#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <peakline/error.hpp>
#include <pugixml.hpp>
#include <utility>

#include "results/formats/formats.hpp"
#include "results/formats/readers.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override {
    return std::cmp_less(depth(), deepest_nesting);
  }
};

}  // namespace

bool is_xml(std::string_view text) {
  // Markdown may start with a tag or a comment too.
  text = trim(text);
  return text.starts_with("<?xml") ||
         (text.starts_with('<') && (text.find("<PhoronixTestSuite") != std::string_view::npos ||
                                    text.find("<clpeak") != std::string_view::npos));
}

std::vector<Run> read_xml(std::string_view text) {
  // pugixml fetches nothing and expands no entity but XML's own.
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (DepthCheck check; !document.traverse(check)) {
    throw InvalidArgument(
        fmt::format("it is nested deeper than the limit of {} levels", deepest_nesting));
  }
  if (!parsed) {
    const auto line =
        std::ranges::count(text.substr(0, static_cast<std::size_t>(parsed.offset)), '\n');
    throw InvalidArgument(fmt::format("its XML is damaged or cut short at line {}: {}", line + 1,
                                      parsed.description()));
  }
  std::vector<Run> runs;
  for (const pugi::xml_node& root : document.children()) {
    const std::string_view name = root.name();
    if (name != "PhoronixTestSuite" && name != "clpeak") {
      throw InvalidArgument("it is XML, but not from the Phoronix Test Suite or clpeak");
    }
    std::ranges::move(name == "clpeak" ? read_clpeak_xml(root) : read_phoronix(root),
                      std::back_inserter(runs));
  }
  return runs;
}

}  // namespace peakline::detail
