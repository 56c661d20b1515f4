#include "tuning/tuning_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>
#include <peakline/version.hpp>

#include "support/data_folder.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view tuning_format = "peakline-tuning";
constexpr std::uintmax_t most_tuning_bytes = std::uintmax_t{16} << 20U;

/// Letters, digits and dots, with a dash for each run of anything else.
std::string as_file_name(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string name;
  for (const char letter : lower_case(text.substr(0, longest))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '.') {
      name += letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  return name.ends_with('-') ? name.substr(0, name.size() - 1) : name;
}

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// What a file must say of itself to be used.
Json tuning_header(const DeviceInfo& device) {
  return {{"format", tuning_format},
          {"version", tuning_format_version},
          {"peakline", version()},
          {"backend", name_of(device.backend)},
          {"device", device.name},
          {"architecture", device.architecture},
          {"compute_units", device.compute_units},
          {"driver", device.driver}};
}

Json parse_tuning(const fs::path& path) {
  std::error_code failure;
  if (const std::uintmax_t size = fs::file_size(path, failure);
      failure || size > most_tuning_bytes) {
    throw InvalidArgument(failure ? "it cannot be read: " + failure.message()
                                  : "it is larger than 16 MiB");
  }
  std::ifstream file(path);
  if (!file) {
    throw InvalidArgument("it cannot be opened");
  }
  // Copying and printing JSON recurse, so depth is refused here.
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    constexpr int deepest = 8;
    return depth <= deepest ? true : throw InvalidArgument("it is damaged: it nests too deeply");
  };
  return Json::parse(file, is_shallow);
}

Fields read_fields(const Json& json) {
  Fields fields;
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
    if (value.is_number_integer()) {
      fields.emplace_back(name, value.get<std::int64_t>());
    } else if (value.is_number()) {
      fields.emplace_back(name, value.get<double>());
    } else {
      fields.emplace_back(name, value.get<std::string>());
    }
  }
  return fields;
}

std::vector<SavedShape> read_entries(const Json& json) {
  std::vector<SavedShape> entries;
  for (const Json& entry : json.get_ref<const Json::array_t&>()) {
    entries.push_back({.name = entry.at("name").get<std::string>(),
                       .key = read_fields(entry.at("case")),
                       .shape = read_fields(entry.at("shape"))});
  }
  return entries;
}

Json write_fields(const Fields& fields) {
  Json json = Json::object();
  for (const auto& field : fields) {
    std::visit([&](const auto& value) { json[field.first] = value; }, field.second);
  }
  return json;
}

/// A line each, for people who read or edit them.
std::string write_entries(const std::vector<SavedShape>& entries) {
  std::string text;
  for (const SavedShape& entry : entries) {
    text += text.empty() ? "\n    " : ",\n    ";
    text += dumped({{"name", entry.name},
                    {"case", write_fields(entry.key)},
                    {"shape", write_fields(entry.shape)}});
  }
  return '[' + text + ']';
}

}  // namespace

Fields key_of(const Workload& workload) {
  return {{"element_bytes", static_cast<std::int64_t>(workload.element_bytes)},
          {"size", static_cast<std::int64_t>(workload.size)},
          {"batch", static_cast<std::int64_t>(workload.batch)}};
}

Workload workload_of(const SavedShape& saved) {
  const auto count = [&](std::string_view name) {
    const auto field = std::ranges::find(saved.key, name, &Fields::value_type::first);
    const auto* value = field == saved.key.end() ? nullptr : get_if<std::int64_t>(&field->second);
    if (value == nullptr || *value < 0) {
      throw InvalidArgument(fmt::format("it is damaged: a case of {} has no {}", saved.name, name));
    }
    return static_cast<std::size_t>(*value);
  };
  return {.kernel = saved.name,
          .element_bytes = count("element_bytes"),
          .size = count("size"),
          .batch = count("batch")};
}

void keep(std::vector<SavedShape>& entries, SavedShape entry) {
  std::erase_if(entries, [&](const SavedShape& old) {
    return old.name == entry.name && std::ranges::is_permutation(old.key, entry.key);
  });
  entries.push_back(std::move(entry));
}

fs::path tuning_folder() {
  const fs::path named = path_in_environment("PEAKLINE_TUNING");
  if (named.empty()) {
    return data_folder() / "peakline/tuning";
  }
  return named == "off" ? fs::path() : named;
}

fs::path tuning_path(const fs::path& folder, const DeviceInfo& device) {
  const std::string kind =
      fmt::format("{} {} x{}", name_of(device.backend), device.name, device.compute_units);
  const std::string driver = device.driver.empty() ? device.architecture : device.driver;
  return folder / as_file_name(kind) / (as_file_name(driver) + ".json");
}

TuningFile read_tuning(const fs::path& path, const DeviceInfo& device) {
  try {
    const Json json = parse_tuning(path);
    const Json header = tuning_header(device);
    for (const auto& [name, wanted] : header.get_ref<const Json::object_t&>()) {
      if (const std::string found = dumped(json.at(name)); found != dumped(wanted)) {
        throw InvalidArgument(
            fmt::format("it is stale: it has {} {:.80}, not {}", name, found, dumped(wanted)));
      }
    }
    TuningFile file{.kernels = read_entries(json.at("kernels")),
                    .benchmarks = read_entries(json.at("benchmarks"))};
    std::ranges::for_each(file.kernels, workload_of);
    return file;
  } catch (const Json::exception& error) {
    const std::string_view why = error.what();  // after the parser's own tag in brackets
    throw InvalidArgument(fmt::format("it is damaged: {:.200}", why.substr(why.find(' ') + 1)));
  }
}

std::string write_tuning(const TuningFile& file, const DeviceInfo& device) {
  std::string text = "{\n";
  const Json header = tuning_header(device);
  for (const auto& [name, value] : header.get_ref<const Json::object_t&>()) {
    text += fmt::format("  \"{}\": {},\n", name, dumped(value));
  }
  return fmt::format("{}  \"kernels\": {},\n  \"benchmarks\": {}\n}}\n", text,
                     write_entries(file.kernels), write_entries(file.benchmarks));
}

}  // namespace peakline::detail
