# How libraries, modules and embedded sources are made. The build folder is laid out like a bundle:
# programs in bin/, libraries in lib/, and the modules that load by default in lib/peakline/.

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(PEAKLINE_MODULE_FOLDER lib/peakline)

# The published runs are the program's reference runs.
file(GLOB published_runs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/results/*.json)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/references)
file(COPY ${published_runs} DESTINATION ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/references
     NO_SOURCE_PERMISSIONS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${published_runs})

# peakline_add_module(NAME FOLDER SOURCES...): benchmarks or peers in FOLDER/NAME.so.
function(peakline_add_module name folder)
  add_library(${name}_module MODULE ${ARGN})
  target_link_libraries(${name}_module PRIVATE peakline::harness)
  set_target_properties(${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  set_property(GLOBAL APPEND PROPERTY PEAKLINE_MODULES ${name}_module)
  file(REMOVE ${PROJECT_BINARY_DIR}/${folder}/${name}.missing)
endfunction()

# Leaves a line for `peakline` to show in place of a module that cannot be built.
function(peakline_missing_module name reason)
  message(STATUS "${name} is left out: ${reason}")
  file(REMOVE ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/${name}.so)
  file(WRITE ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/${name}.missing "${reason}\n")
endfunction()

# peakline_embed(TARGET NAME FILES...): the files' text, joined, as peakline::embedded::NAME in
# "embedded/NAME.hpp".
function(peakline_embed target name)
  set(text "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE) # Ninja refuses two spellings of one dependency
    file(READ ${file} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in
                 ${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
