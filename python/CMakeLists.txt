# The extension. With the components bundle and python, the prefix is the package's folder.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED HINTS ${nanobind_folder})

nanobind_add_module(peakline_python NB_SUPPRESS_WARNINGS
  native/arrays.cpp
  native/benchmark.cpp
  native/kernels.cpp
  native/module.cpp
  native/rays.cpp)
set_target_properties(peakline_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(peakline_python PRIVATE .)
target_link_libraries(peakline_python PRIVATE peakline_harness peakline_commands peakline_internal)
peakline_unite(peakline_python)

# nanobind's own sources are not ours to warn about or to lint.
get_directory_property(support BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM support peakline_python)
target_compile_options(${support} PRIVATE -w -O2)
set_target_properties(${support} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      EXPORT_COMPILE_COMMANDS OFF)

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS peakline_python DESTINATION . ${in_package})
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/ResolveLinks.cmake ${in_package})
if(NOT SKBUILD) # scikit-build-core takes these by itself
  install(DIRECTORY peakline/ DESTINATION . ${in_package})
endif()
