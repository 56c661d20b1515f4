# The Vulkan back end needs the headers and glslang to build. The loader is found at run time.

set(PEAKLINE_HAS_VULKAN false)
if(PEAKLINE_VULKAN)
  find_path(PEAKLINE_VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
  find_program(PEAKLINE_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin)
  if(PEAKLINE_VULKAN_HEADERS)
    file(STRINGS ${PEAKLINE_VULKAN_HEADERS}/vulkan/vulkan_core.h has_version_1_3
         REGEX "^#define VK_VERSION_1_3 ")
  endif()
  if(has_version_1_3 AND PEAKLINE_GLSLANG)
    set(PEAKLINE_HAS_VULKAN true)
    add_library(peakline_vulkan INTERFACE)
    target_include_directories(peakline_vulkan SYSTEM INTERFACE ${PEAKLINE_VULKAN_HEADERS})
  elseif(PEAKLINE_VULKAN STREQUAL "AUTO")
    message(STATUS "Vulkan is left out: it needs the Vulkan 1.3 headers and glslang")
  else()
    message(FATAL_ERROR "PEAKLINE_VULKAN is ON, but the Vulkan 1.3 headers or glslang are missing")
  endif()
endif()

# peakline_add_shader(TARGET NAME FILE [DEFINITIONS...]): FILE's SPIR-V, as the array NAME in
# "shaders/NAME.h". It may include the .glsl files beside it.
function(peakline_add_shader target name file)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(GET file PARENT_PATH folder)
  file(GLOB included ${folder}/*.glsl)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE definitions)
  set(header ${PROJECT_BINARY_DIR}/generated/shaders/${name}.h)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/shaders)
  add_custom_command(OUTPUT ${header} DEPENDS ${file} ${included} VERBATIM
    COMMAND ${PEAKLINE_GLSLANG} --quiet --target-env vulkan1.2 ${definitions} --vn ${name}
            -o ${header} ${file})
  # The linter reads these headers, and builds nothing else.
  if(NOT TARGET peakline_shaders)
    add_custom_target(peakline_shaders)
  endif()
  target_sources(peakline_shaders PRIVATE ${header})
  add_dependencies(${target} peakline_shaders)
endfunction()
