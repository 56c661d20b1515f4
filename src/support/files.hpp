#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace peakline::detail {

/// A small system file without its outer white space; empty if it cannot be read.
[[nodiscard]] std::string read_trimmed(const std::filesystem::path& path);

/// The whole number that a small system file holds.
[[nodiscard]] std::optional<long long> read_integer(const std::filesystem::path& path);

/// The value on the line of `text` that starts with `key`, then a colon, `=` or white space.
[[nodiscard]] std::string find_field(std::string_view text, std::string_view key);

/// False if the descriptor refuses any of it; `errno` then says why.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

}  // namespace peakline::detail
