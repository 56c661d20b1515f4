# Libraries that every build needs. The peers and the tests find their own.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 3.12 REQUIRED)
if(NOT TARGET SQLite3::SQLite3) # its name from CMake 4.3 on
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(stb IMPORTED_TARGET stb) # for pictures alone, and conda-forge lacks it

# The shared HDF5 brings 20 MiB of curl and TLS, so the static one is taken where there is one.
pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5>=1.10.7)
find_library(PEAKLINE_STATIC_HDF5 libhdf5.a PATHS ${hdf5_LIBRARY_DIRS} NO_DEFAULT_PATH)
add_library(peakline_hdf5 INTERFACE)
if(PEAKLINE_STATIC_HDF5)
  target_include_directories(peakline_hdf5 SYSTEM INTERFACE ${hdf5_INCLUDE_DIRS})
  target_link_libraries(peakline_hdf5 INTERFACE ${PEAKLINE_STATIC_HDF5} sz z Threads::Threads
                        ${CMAKE_DL_LIBS})
else()
  target_link_libraries(peakline_hdf5 INTERFACE PkgConfig::hdf5)
endif()

add_library(peakline_opencl INTERFACE)
target_link_libraries(peakline_opencl INTERFACE OpenCL::OpenCL)
target_compile_definitions(peakline_opencl INTERFACE CL_TARGET_OPENCL_VERSION=120)

# The kernels keep vectors in arrays, which vectors of run-time length do not allow, and gain
# nothing from the x86 targets left out here.
set(unused_targets HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)
if(PEAKLINE_SANITIZE) # All targets share one source, so AVX2 and the fallback stand for the rest.
  string(APPEND unused_targets |HWY_SSE4|HWY_AVX3)
endif()
add_library(peakline_highway INTERFACE)
target_link_libraries(peakline_highway INTERFACE hwy::hwy)
target_compile_definitions(peakline_highway INTERFACE "HWY_DISABLED_TARGETS=(${unused_targets})")
