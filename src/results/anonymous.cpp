#include "results/anonymous.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "results/findings.hpp"

namespace peakline::detail {
namespace {

bool is_in_host_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '_' ||
         letter == '.';
}

bool is_absolute_path(std::string_view text) {
  return text.size() > 1 && text[0] == '/' && is_in_host_name(text[1]);
}

/// The slash of "GB/s" begins no path, but that of "-I/home/me" does.
bool may_precede_path(std::string_view before) {
  const std::string_view word = before.substr(before.rfind(' ') + 1);
  return word.empty() || word.starts_with('-') || !is_in_host_name(word.back());
}

std::string without_paths(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    std::size_t length = 1;
    if (is_absolute_path(text) && may_precede_path(kept)) {
      const bool is_quoted = kept.ends_with('\'') || kept.ends_with('"');
      length = std::min(text.find_first_of(is_quoted ? "'\"" : " :,;)"), text.size());
      kept += "PATH";
    } else {
      kept += text.front();
    }
    text.remove_prefix(length);
  }
  return kept;
}

class Anonymiser {
 public:
  explicit Anonymiser(const Run& run) {
    for (const Fields& node : run.nodes) {
      note_host(node);
    }
    note_host(run.system);
  }

  /// Anything but a host's name stays as it is.
  [[nodiscard]] std::string alias(std::string_view host) const {
    const auto found = aliases_.find(host);
    return found == aliases_.end() ? std::string(host) : found->second;
  }

  void clean_device_id(std::string& id) const {
    const std::string_view host = host_of_device(id);
    id = alias(host) + id.substr(host.size());
  }

  void clean(std::string& text) const {
    const std::string pathless = without_paths(text);
    text.clear();
    for (std::string_view rest = pathless; !rest.empty();) {
      std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_in_host_name));
      word = word.substr(0, word.find_last_not_of('.') + 1);
      word = word.empty() ? rest.substr(0, 1) : word;
      text += alias(word);
      rest.remove_prefix(word.size());
    }
  }

  /// Facts are not searched for hosts: one that is called "H100" must not rename a device.
  static void clean_facts(Fields& facts) {
    std::erase_if(facts, [](const auto& fact) {
      return fact.first.ends_with("uuid") || fact.first.starts_with("serial") ||
             is_absolute_path(to_text(fact.second));
    });
    for (auto& [name, value] : facts) {
      if (auto* text = std::get_if<std::string>(&value)) {
        *text = without_paths(*text);
      }
    }
  }

  void clean(Fields& annotations) const {
    clean_facts(annotations);
    for (auto& [name, value] : annotations) {
      if (auto* text = std::get_if<std::string>(&value)) {
        clean(*text);
      }
    }
  }

  void clean(DeviceRecord& device) const {
    clean_device_id(device.id);
    clean_facts(device.facts);
    clean(device.annotations);
    clean(device.error);
    device.unknown.clear();
  }

  void clean(Result& result) const {
    clean_device_id(result.device);
    // Cases that differ in a file must still differ.
    for (auto& [name, value] : result.axes) {
      if (const std::string text = to_text(value); is_absolute_path(text)) {
        value = std::filesystem::path(text).filename().string();
      }
    }
    clean_facts(result.counters);
    clean(result.annotations);
    clean(result.reason);
    clean(result.remark);
    result.unknown.clear();
  }

 private:
  void note_host(const Fields& system) {
    if (const Value* host = find(system, "host"); host != nullptr && !to_text(*host).empty()) {
      aliases_.try_emplace(to_text(*host), fmt::format("node{}", aliases_.size() + 1));
    }
  }

  std::map<std::string, std::string, std::less<>> aliases_;
};

}  // namespace

void make_anonymous(Run& run) {
  const Anonymiser anonymiser(run);
  std::erase_if(run.system, [](const auto& fact) { return fact.first == "host"; });
  Anonymiser::clean_facts(run.system);
  for (Fields& node : run.nodes) {
    Anonymiser::clean_facts(node);
    if (const Value* host = find(node, "host")) {
      set(node, "host", anonymiser.alias(to_text(*host)));
    }
  }
  for (DeviceRecord& device : run.devices) {
    anonymiser.clean(device);
    // Google Benchmark's files know a CPU only by its host's name.
    device.name = run.source.format.empty() ? device.name : anonymiser.alias(device.name);
  }
  for (Result& result : run.results) {
    anonymiser.clean(result);
  }
  for (Finding& finding : run.findings) {
    anonymiser.clean_device_id(finding.device);
    finding.device = run.nodes.empty() ? finding.device : anonymiser.alias(finding.device);
    anonymiser.clean(finding.text);
    anonymiser.clean(finding.advice);
  }
  for (std::string& note : run.source.notes) {
    anonymiser.clean(note);
  }
  run.source.file = std::filesystem::path(run.source.file).filename().string();
  anonymiser.clean(run.label);
  anonymiser.clean(run.annotations);
  run.unknown.clear();
}

}  // namespace peakline::detail
