#include "results/formats/formats.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <map>
#include <peakline/error.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "results/formats/figures.hpp"
#include "results/formats/readers.hpp"
#include "results/formats/text_file.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// A log's line may start with a bracket too.
bool is_json(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') ||
         (text.starts_with('[') && trim(text.substr(1)).find_first_of("[]{\"") == 0);
}

std::vector<Run> read_json(const JsonView& file) {
  if (file.is_object()) {
    if (file["format"].value() == Value("peakline")) {
      return read_peakline(file);
    }
    if (file["benchmarks"].is_list() && file["devices"].exists()) {
      return read_nvbench(file);
    }
    if (file["benchmarks"].is_list() && file["context"].exists()) {
      return read_gbench(file);
    }
  }
  file.refuse(
      R"(is JSON, but not from nvbench or Google Benchmark, and it lacks "format": "peakline")");
}

std::vector<Run> read_any(const std::string& text, const std::string& name) {
  if (trim(text).empty()) {
    throw InvalidArgument("it is empty");
  }
  if (is_json(text)) {
    return read_json(JsonView(*parse_json(text)));
  }
  if (is_xml(text)) {
    return read_xml(text);
  }
  const std::string plain = with_plain_spaces(text);
  if (is_babelstream_log(plain)) {
    return read_babelstream_log(plain);
  }
  return is_clpeak_log(plain) ? read_clpeak_log(plain) : read_tables(plain, name);
}

/// A tool may give two benchmarks one name, and one would then hide the other.
void number_repeated_cases(Run& run) {
  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::int64_t> seen;
  for (Result& result : run.results) {
    const std::int64_t occurrence =
        ++seen[{result.benchmark, result.device, result.implementation, to_text(result.axes)}];
    if (occurrence > 1) {
      set(result.axes, "occurrence", occurrence);
    }
  }
}

/// A version 8 UUID from the 128-bit FNV-1a hash.
std::string uuid_of(std::string_view content) {
  __extension__ using Wide = unsigned __int128;
  constexpr Wide prime = (Wide{1} << 88U) + 0x13B;
  Wide hash = (Wide{0x6C62272E07BB0142} << 64U) + 0x62B821756295C58D;
  for (const char byte : content) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
  }
  const auto bits = [&](unsigned from, unsigned count) {
    return static_cast<std::uint64_t>(hash >> from) & ((std::uint64_t{1} << count) - 1);
  };
  return fmt::format("{:08x}-{:04x}-8{:03x}-{:04x}-{:012x}", bits(90, 32), bits(74, 16),
                     bits(62, 12), 0x8000U | bits(48, 14), bits(0, 48));
}

/// The source is left out of it: the file's name and its line numbers change as it is saved.
void identify(std::vector<Run>& runs) {
  std::map<std::string, std::size_t> times_seen;
  for (Run& run : runs) {
    if (run.id.empty()) {
      Source source = std::exchange(run.source, {});
      const std::string content = uuid_of(write_json({run}));
      run.id = uuid_of(std::to_string(times_seen[content]++) + content);
      run.source = std::move(source);
    }
  }
}

void list_every_device(Run& run) {
  std::set<std::string> ids;
  for (const DeviceRecord& device : run.devices) {
    if (!ids.insert(device.id).second) {
      throw InvalidArgument(fmt::format("two devices have the id '{}'", single_line(device.id)));
    }
  }
  for (const Result& result : run.results) {
    if (ids.insert(result.device).second) {
      run.devices.push_back(imported_device(result.device, ""));
    }
  }
}

[[noreturn]] void refuse_file(const std::string& name, const std::string& cause) {
  // A table's messages start with the name already.
  throw InvalidArgument(
      cause.starts_with(name + ',') || cause.starts_with(name + ':') ? cause : name + ": " + cause);
}

}  // namespace

std::vector<Run> read_runs(std::istream& input, const std::string& name) {
  try {
    std::vector<Run> runs = read_any(read_text(input, largest_result_file), name);
    const auto is_foreign = [](const Run& run) {
      return !run.source.format.empty() && run.source.file.empty();
    };
    std::erase_if(runs, [&](const Run& run) { return is_foreign(run) && run.results.empty(); });
    if (runs.empty()) {
      throw InvalidArgument("it holds no results");
    }
    for (Run& run : runs) {
      list_every_device(run);
      if (is_foreign(run)) {
        number_repeated_cases(run);
        run.source.file = std::filesystem::path(name).filename();
      }
    }
    identify(runs);
    return runs;
  } catch (const InvalidArgument& error) {
    refuse_file(name, error.what());
  }
}

std::vector<Run> read_runs(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    refuse_file(path, std::string("it cannot be opened: ") + std::strerror(errno));
  }
  std::error_code no_size;
  if (std::filesystem::file_size(path, no_size) > largest_result_file && !no_size) {
    refuse_file(path, size_refusal(largest_result_file));
  }
  return read_runs(file, path);
}

}  // namespace peakline::detail
