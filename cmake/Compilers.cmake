# Languages, warnings and sanitizers.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release) # for our folders alone: unoptimised kernels serve nobody
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(PEAKLINE_CCACHE ccache)
if(PEAKLINE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${PEAKLINE_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${PEAKLINE_CCACHE})
endif()

# The local GPUs' architectures, else sm_90.
function(peakline_default_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" found "${listed}")
  string(REPLACE "." "" found "${found}")
  list(FILTER found INCLUDE REGEX "^(75|[89].|...)$")
  list(REMOVE_DUPLICATES found)
  if(failed OR NOT found)
    set(found 90)
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

set(PEAKLINE_HAS_CUDA false)
if(PEAKLINE_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(PEAKLINE_NVCC nvcc HINTS ENV CUDA_HOME PATH_SUFFIXES bin PATHS /usr/local/cuda)
    if(PEAKLINE_NVCC)
      set(CMAKE_CUDA_COMPILER ${PEAKLINE_NVCC})
    endif()
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX} OR NOT PEAKLINE_CUDA STREQUAL "AUTO")
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      peakline_default_architectures(architectures)
      set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to compile for")
    endif()
    enable_language(CUDA)
    if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's, which does not know that nvcc has C++20
      add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    endif()
    find_package(CUDAToolkit 12 REQUIRED)
    set(PEAKLINE_HAS_CUDA true)
    set(PEAKLINE_CUDA_COMPILER
        "nvcc ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
  else()
    message(STATUS "nvcc was not found: building without the CUDA back end")
  endif()
endif()

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;--expt-relaxed-constexpr>")
# Machine code for the GPU is most of a bundle, and nvcc compresses only PTX by default.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
if(PEAKLINE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
if(PEAKLINE_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${PEAKLINE_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${PEAKLINE_SANITIZE})
endif()
# These test every use of a pointer, which nearly doubles the time to compile, and AddressSanitizer
# sees most of their faults. The library, which casts its users' bytes, takes `alignment` back.
if(PEAKLINE_SANITIZE STREQUAL "address,undefined")
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=alignment,null,object-size,pointer-overflow,vptr>")
endif()

# What a run records of its build.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(PEAKLINE_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" PEAKLINE_FLAGS)
if(PEAKLINE_SANITIZE)
  string(APPEND PEAKLINE_FLAGS " -fsanitize=${PEAKLINE_SANITIZE}")
endif()
