# Read by find_package(peakline). The libraries' own dependencies are private: none is searched for.

include(${CMAKE_CURRENT_LIST_DIR}/peakline-targets.cmake)

if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's, which does not know that nvcc has C++20
  set_property(TARGET peakline::peakline APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
               $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>)
endif()
