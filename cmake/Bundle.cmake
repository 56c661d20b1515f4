# `cmake --install BUILD --prefix DIR --component bundle` writes a folder that runs anywhere with
# the same or a newer glibc. The component bundle_tests adds the tests. A plain install has neither.

set(in_bundle COMPONENT bundle EXCLUDE_FROM_ALL)
install(TARGETS peakline_cli RUNTIME_DEPENDENCY_SET bundled DESTINATION bin ${in_bundle})
install(TARGETS ${PEAKLINE_LIBRARIES} RUNTIME_DEPENDENCY_SET bundled DESTINATION lib ${in_bundle})
install(TARGETS ${PEAKLINE_PRIVATE_FILES} RUNTIME_DEPENDENCY_SET bundled
        DESTINATION ${PEAKLINE_MODULE_FOLDER} ${in_bundle})
# MPI itself stays the node's own, which knows its network and its launcher.
if(TARGET peakline_mpi)
  install(TARGETS peakline_mpi DESTINATION ${PEAKLINE_MODULE_FOLDER} ${in_bundle})
endif()

# The C and C++ runtimes stay the node's own: its drivers need versions at least as new as theirs.
# So does Embree, which is larger than all the rest; without it, its peer is left out.
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION lib ${in_bundle}
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^libcu"
                            "^libembree")
install(DIRECTORY ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/
        DESTINATION ${PEAKLINE_MODULE_FOLDER} ${in_bundle}
        FILES_MATCHING PATTERN "*.missing" PATTERN "*.json")
# oneTBB loads its allocator from its own folder at run time, and is slower without it.
find_package(TBB QUIET)
if(PEAKLINE_PEERS AND TARGET TBB::tbbmalloc)
  install(IMPORTED_RUNTIME_ARTIFACTS TBB::tbbmalloc DESTINATION lib ${in_bundle})
endif()
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . ${in_bundle})

function(peakline_bundle_for_tests target folder)
  peakline_relocate(${target} ${folder})
  install(TARGETS ${target} DESTINATION ${folder} COMPONENT bundle_tests EXCLUDE_FROM_ALL)
endfunction()

foreach(module IN LISTS PEAKLINE_TEST_MODULES)
  peakline_folder_of(${module} folder)
  peakline_bundle_for_tests(${module} ${folder})
endforeach()
if(PEAKLINE_TESTS)
  peakline_bundle_for_tests(peakline_tests bin)
  peakline_bundle_for_tests(saxpy_module examples)
  foreach(example IN ITEMS saxpy saxpy_opencl saxpy_cuda moving_average random_walk)
    if(TARGET ${example})
      peakline_bundle_for_tests(${example} bin)
    endif()
  endforeach()
endif()
