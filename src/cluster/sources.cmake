target_sources(peakline_harness PRIVATE
  cluster/assignment.cpp
  cluster/coordinator.cpp
  cluster/cpus.cpp
  cluster/gathering.cpp
  cluster/launcher.cpp
  cluster/links.cpp
  cluster/post.cpp
  cluster/rank.cpp
  cluster/spool.cpp)

# Its name does not end in .so, since those are all loaded at start-up.
if(PEAKLINE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(PEAKLINE_MPI AND MPI_CXX_FOUND)
  add_library(peakline_mpi MODULE cluster/mpi_link.cpp)
  target_link_libraries(peakline_mpi PRIVATE peakline_internal MPI::MPI_CXX)
  target_compile_features(peakline_mpi PRIVATE cxx_std_20)
  set_target_properties(peakline_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi SUFFIX .link
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER})
  add_dependencies(peakline_cli peakline_mpi)
else()
  message(STATUS "MPI is left out: ranks will meet through a shared folder")
  file(REMOVE ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/mpi.link)
endif()
