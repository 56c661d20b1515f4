#include "geometry/model/readers/h5m/sets.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>
#include <span>
#include <utility>

namespace peakline::detail {
namespace {

constexpr const char* list_path = "/tstt/sets/list";
constexpr const char* contents_path = "/tstt/sets/contents";

IdRange checked_range(std::int64_t first, std::int64_t count, std::string_view place) {
  constexpr std::int64_t largest = std::int64_t{1} << 61U;
  if (first < 0 || first > largest || count < 0 || count > largest) {
    throw InvalidArgument(
        fmt::format("{} has {} ids from {} on, which is out of range", place, count, first));
  }
  return {first, first + count};
}

/// `columns` values for each set, from the dense and the sparse form; zero where it has none.
template <class Read>
auto read_tag(const Hdf5File& file, const IdRange& sets, const std::string& name,
              std::size_t columns, Read read) {
  using Values = decltype(read(name));
  const auto read_rows = [&](const std::string& path, std::size_t rows) {
    Values values = read(path);
    if (values.size() != rows * columns) {
      throw InvalidArgument(
          fmt::format("{} has {} rows, not {}", path, values.size() / columns, rows));
    }
    return values;
  };
  const std::string dense = "/tstt/sets/tags/" + name;
  Values values = file.has(dense) ? read_rows(dense, sets.size()) : Values(sets.size() * columns);

  const std::string sparse = "/tstt/tags/" + name;
  if (file.has(sparse + "/id_list") || file.has(sparse + "/values")) {
    const std::vector<std::int64_t> ids = file.integers(sparse + "/id_list", 1);
    const Values listed = read_rows(sparse + "/values", ids.size());
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (sets.holds(ids[row])) {
        std::copy_n(&listed[row * columns], columns, &values[sets.row_of(ids[row]) * columns]);
      }
    }
  }
  return values;
}

SetKind classify(std::string_view category, std::int64_t dimension) {
  if (category == "Group") {
    return SetKind::group;
  }
  if (category == "Volume" || dimension == 3) {
    return SetKind::volume;
  }
  if (category == "Surface" || dimension == 2) {
    return SetKind::surface;
  }
  return category.empty() ? SetKind::group : SetKind::other;
}

void read_tags(const Hdf5File& file, EntitySets& sets) {
  const auto integers = [&](const char* name, std::size_t columns) {
    return read_tag(file, sets.ids, name, columns,
                    [&](const std::string& path) { return file.integers(path, columns); });
  };
  const auto texts = [&](const char* name) {
    return read_tag(file, sets.ids, name, 1,
                    [&](const std::string& path) { return file.texts(path); });
  };
  const auto dimensions = integers("GEOM_DIMENSION", 1);
  const auto user_ids = integers("GLOBAL_ID", 1);
  const auto senses = integers("GEOM_SENSE_2", 2);
  const auto categories = texts("CATEGORY");
  const auto names = texts("NAME");
  for (std::size_t row = 0; row < sets.rows.size(); ++row) {
    if (!std::in_range<std::int32_t>(user_ids[row])) {
      throw InvalidArgument(fmt::format("row {} of {} has the GLOBAL_ID {}, which is out of range",
                                        row, list_path, user_ids[row]));
    }
    EntitySet& set = sets.rows[row];
    set.kind = classify(categories[row], dimensions[row]);
    set.user_id = static_cast<std::int32_t>(user_ids[row]);
    set.name = names[row];
    set.senses = {senses[2 * row], senses[2 * row + 1]};
  }
}

std::vector<IdRange> to_ranges(std::span<const std::int64_t> entries, bool are_pairs) {
  std::vector<IdRange> ranges;
  for (std::size_t index = 0; index < entries.size(); index += are_pairs ? 2 : 1) {
    ranges.push_back(
        checked_range(entries[index], are_pairs ? entries[index + 1] : 1, contents_path));
  }
  return ranges;
}

}  // namespace

IdRange ids_of(const Hdf5File& file, const std::string& table) {
  return checked_range(file.attribute(table, "start_id"),
                       static_cast<std::int64_t>(file.rows(table)), table);
}

EntitySets read_sets(const Hdf5File& file) {
  if (!file.has(list_path)) {
    return {};
  }
  constexpr std::size_t columns = 4;  // the last index of contents, children, parents; then flags
  constexpr std::uint64_t pairs_flag = 8;
  const std::vector<std::int64_t> list = file.integers(list_path, columns);
  const std::vector<std::int64_t> contents =
      file.has(contents_path) ? file.integers(contents_path, 1) : std::vector<std::int64_t>();

  EntitySets sets{ids_of(file, list_path), std::vector<EntitySet>(list.size() / columns)};
  std::int64_t previous_last = -1;
  std::int64_t previous_parent = -1;
  for (std::size_t row = 0; row < sets.rows.size(); ++row) {
    const auto entry = std::span(list).subspan(row * columns, columns);
    const std::int64_t last = entry[0];
    const bool are_pairs = (static_cast<std::uint64_t>(entry[3]) & pairs_flag) != 0;
    if (last < previous_last || last >= std::ssize(contents) ||
        (are_pairs && (last - previous_last) % 2 != 0)) {
      throw InvalidArgument(fmt::format(
          "row {} of {} is damaged: its contents run from index {} to {}, in a table of {}", row,
          list_path, previous_last + 1, last, contents.size()));
    }
    sets.rows[row].contents = to_ranges(
        {contents.begin() + (previous_last + 1), contents.begin() + (last + 1)}, are_pairs);
    sets.rows[row].has_parents = entry[2] > previous_parent;
    previous_last = last;
    previous_parent = entry[2];
  }
  read_tags(file, sets);
  return sets;
}

}  // namespace peakline::detail
