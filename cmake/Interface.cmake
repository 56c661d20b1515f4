# What a user's target gets by linking ours, beyond the headers and C++20.

# The CUDA headers use std::span and the like in device code.
target_compile_options(peakline INTERFACE
                       $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # see Compilers.cmake; the package decides this when it is found
  target_compile_options(peakline INTERFACE
                         $<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>>)
endif()

# The program loads the suite at start-up, and so does a user's, for the peaks.
add_dependencies(peakline_cli suite_module)
add_dependencies(peakline_main suite_module)
add_executable(peakline::program ALIAS peakline_cli)
