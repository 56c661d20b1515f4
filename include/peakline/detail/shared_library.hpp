#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace peakline::detail {

/// A library that is loaded when it is first needed, so that programs start without it, and start
/// quickly with it. It is never unloaded.
class SharedLibrary {
 public:
  /// Loads the first of `files` that the system has, or the CUDA toolkit of this build. Throws
  /// Unsupported, naming `title` and the cause, if there is none.
  SharedLibrary(std::string_view title, std::initializer_list<const char*> files);

  /// Throws Unsupported if the library lacks it.
  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    return reinterpret_cast<Function*>(require(name));
  }

  /// Null if the library lacks it.
  template <class Function>
  [[nodiscard]] Function* function_if_any(const char* name) const {
    return reinterpret_cast<Function*>(find(name));
  }

 private:
  [[nodiscard]] void* find(const char* name) const;
  [[nodiscard]] void* require(const char* name) const;

  std::string title_;
  void* handle_ = nullptr;
};

}  // namespace peakline::detail

/// The function `name` of `library`, with the type that its header declares.
#define PEAKLINE_FUNCTION_OF(library, name) (library).template function<decltype(name)>(#name)
