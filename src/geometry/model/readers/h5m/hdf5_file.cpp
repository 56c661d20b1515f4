#include "geometry/model/readers/h5m/hdf5_file.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <array>
#include <peakline/error.hpp>

#include "geometry/model/readers/h5m/limits.hpp"

namespace peakline::detail {
namespace {

/// The innermost of the library's messages, which names the cause.
std::string library_message() {
  std::string message;
  const auto keep_first = [](unsigned, const H5E_error2_t* error, void* kept) {
    *static_cast<std::string*>(kept) = error->desc == nullptr ? "" : error->desc;
    return 1;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &message);
  return message;
}

template <class Status>
Status checked(Status status, const std::string& place) {
  if (status < 0) {
    throw InvalidArgument(fmt::format("{} is damaged or missing: {}", place, library_message()));
  }
  return status;
}

class Handle : Pinned {
 public:
  Handle(hid_t id, const std::string& place) : id_(checked(id, place)) {}
  ~Handle() { H5Idec_ref(id_); }

  [[nodiscard]] hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

class Table {
 public:
  Table(hid_t file, const std::string& path, std::uintmax_t largest_bytes)
      : path_(path),
        largest_bytes_(largest_bytes),
        data_(H5Dopen2(file, path.c_str(), H5P_DEFAULT), path),
        type_(H5Dget_type(*data_), path) {
    const Handle space(H5Dget_space(*data_), path);
    const int rank = H5Sget_simple_extent_ndims(*space);
    if (rank != 1 && rank != 2) {
      fail(fmt::format("has {} dimensions, not 1 or 2", rank));
    }
    checked(H5Sget_simple_extent_dims(*space, shape_.data(), nullptr), path);
  }

  [[nodiscard]] std::size_t rows() const { return shape_[0]; }

  template <class Number>
  [[nodiscard]] std::vector<Number> numbers(hid_t number_type, std::size_t columns) const {
    const bool is_array = H5Tget_class(*type_) == H5T_ARRAY;
    const hsize_t length = columns;
    const Handle wanted(is_array ? H5Tarray_create2(number_type, 1, &length) : H5Tcopy(number_type),
                        path_);
    return read<Number>(*wanted, is_array ? 1 : columns, columns);
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    const H5T_class_t kind = H5Tget_class(*type_);
    const std::size_t width = H5Tget_size(*type_);
    if ((kind != H5T_OPAQUE && kind != H5T_STRING) || H5Tis_variable_str(*type_) > 0 ||
        width == 0) {
      fail("does not hold text of a fixed length");
    }
    require_room(sizeof(std::string));
    const std::vector<char> bytes = read<char>(*type_, 1, width);
    std::vector<std::string> texts(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::string_view text(&bytes[row * width], width);
      texts[row] = text.substr(0, text.find('\0'));
    }
    return texts;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InvalidArgument(path_ + " " + cause);
  }

  void require_room(std::size_t row_bytes) const {
    if (rows() > largest_bytes_ / row_bytes) {
      fail(fmt::format("claims {} rows, more than a file of this size holds", rows()));
    }
  }

  // HDF5 would read zeros in place of data that was never written, and would open other files.
  void require_data_in_file() const {
    const Handle creation(H5Dget_create_plist(*data_), path_);
    if (H5Pget_layout(*creation) == H5D_VIRTUAL || H5Pget_external_count(*creation) != 0) {
      fail("keeps its data in another file");
    }
    if (H5Dget_storage_size(*data_) == 0) {
      fail(fmt::format("claims {} rows, but none was written", rows()));
    }
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> read(hid_t type, std::size_t columns,
                                        std::size_t values_in_row) const {
    if (rows() == 0) {
      return {};
    }
    if (shape_[1] != columns) {
      fail(fmt::format("has {} columns, not {}", shape_[1], columns));
    }
    require_room(values_in_row * sizeof(Value));
    require_data_in_file();
    std::vector<Value> values(rows() * values_in_row);
    checked(H5Dread(*data_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), path_);
    return values;
  }

  std::string path_;
  std::uintmax_t largest_bytes_;
  Handle data_;
  Handle type_;
  std::array<hsize_t, 2> shape_{0, 1};
};

hid_t open_file(const std::filesystem::path& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // A file may neither load code nor lead to other files.
  H5PLset_loading_state(0);
  H5Lunregister(H5L_TYPE_EXTERNAL);
  if (H5Fis_hdf5(file.c_str()) == 0) {
    throw InvalidArgument("the content is not HDF5, as that of an .h5m file is");
  }
  const std::string place = "the HDF5 header";
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), place);
  H5Pset_file_locking(*access, false, true);  // many clusters' file systems have no locks
  return checked(H5Fopen(file.c_str(), H5F_ACC_RDONLY, *access), place);
}

}  // namespace

Hdf5File::Hdf5File(const std::filesystem::path& file)
    : largest_table_(H5mLimits(std::filesystem::file_size(file)).table_bytes),
      id_(open_file(file)) {}

Hdf5File::~Hdf5File() { H5Fclose(id_); }

bool Hdf5File::has(const std::string& path) const {
  // Asking for a member of a missing group is an error, so each level is asked in turn.
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string level = path.substr(0, end);
    if (checked(H5Lexists(id_, level.c_str(), H5P_DEFAULT), level) == 0) {
      return false;
    }
  }
  return true;
}

std::vector<std::string> Hdf5File::members(const std::string& group) const {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(id_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names,
                             H5P_DEFAULT),
          group);
  return names;
}

std::size_t Hdf5File::rows(const std::string& table) const {
  return Table(id_, table, largest_table_).rows();
}

std::int64_t Hdf5File::attribute(const std::string& path, const char* name) const {
  const std::string place = fmt::format("the attribute {} of {}", name, path);
  const Handle attribute(H5Aopen_by_name(id_, path.c_str(), name, H5P_DEFAULT, H5P_DEFAULT), place);
  const Handle space(H5Aget_space(*attribute), place);
  if (H5Sget_simple_extent_npoints(*space) != 1) {
    throw InvalidArgument(place + " is not one number");
  }
  std::int64_t value = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_INT64, &value), place);
  return value;
}

std::vector<double> Hdf5File::reals(const std::string& table, std::size_t columns) const {
  return Table(id_, table, largest_table_).numbers<double>(H5T_NATIVE_DOUBLE, columns);
}

std::vector<std::int64_t> Hdf5File::integers(const std::string& table, std::size_t columns) const {
  return Table(id_, table, largest_table_).numbers<std::int64_t>(H5T_NATIVE_INT64, columns);
}

std::vector<std::string> Hdf5File::texts(const std::string& table) const {
  return Table(id_, table, largest_table_).texts();
}

}  // namespace peakline::detail
