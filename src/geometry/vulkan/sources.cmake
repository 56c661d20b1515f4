# The Vulkan back end: its runtime, its ray queries and its timer.
if(NOT PEAKLINE_HAS_VULKAN)
  return()
endif()

add_library(peakline_vulkan_objects OBJECT
  geometry/vulkan/answer.cpp
  geometry/vulkan/scene.cpp
  geometry/vulkan/structures.cpp
  geometry/vulkan/tracer.cpp
  runtime/vulkan/api.cpp
  runtime/vulkan/device.cpp
  runtime/vulkan/discovery.cpp
  runtime/vulkan/memory.cpp
  runtime/vulkan/needs.cpp
  runtime/vulkan/pipeline.cpp
  runtime/vulkan/stream.cpp)
set_target_properties(peakline_vulkan_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(peakline_vulkan_objects PRIVATE cxx_std_20)
target_include_directories(peakline_vulkan_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(peakline_vulkan_objects PRIVATE peakline_internal peakline_vulkan)
# Vulkan's structures have many fields, and zero is the default of each.
target_compile_options(peakline_vulkan_objects PRIVATE -Wno-missing-field-initializers)
peakline_unite(peakline_vulkan_objects)
target_link_libraries(peakline PRIVATE peakline_vulkan_objects)

set(shaders geometry/vulkan/shaders)
foreach(stage IN ITEMS rgen rmiss rahit rchit)
  peakline_add_shader(peakline_vulkan_objects fire_f32_${stage} ${shaders}/fire.${stage})
endforeach()
foreach(stage IN ITEMS rgen rmiss rahit rint)
  peakline_add_shader(peakline_vulkan_objects fire_f64_${stage} ${shaders}/fire.${stage} F64)
endforeach()
peakline_add_shader(peakline_vulkan_objects probe_fma_comp ${shaders}/probe_fma.comp)

target_sources(peakline_harness PRIVATE harness/timers/vulkan.cpp)
target_link_libraries(peakline_harness PRIVATE peakline_vulkan)
peakline_add_shader(peakline_harness flush_cache_comp harness/timers/flush_cache.comp)
