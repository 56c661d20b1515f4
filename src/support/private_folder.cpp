#include "support/private_folder.hpp"

#include <dlfcn.h>

namespace peakline::detail {

std::filesystem::path private_folder() {
  static constexpr char in_this_library = 0;
  Dl_info library{};
  dladdr(&in_this_library, &library);
  return std::filesystem::weakly_canonical(library.dli_fname).parent_path() / "peakline";
}

}  // namespace peakline::detail
