# `cmake --install BUILD --prefix DIR --component bundle` writes a folder that runs anywhere with
# the same or a newer glibc. The component bundle_tests adds the tests.

function(peakline_bundle target folder component)
  file(RELATIVE_PATH to_libraries /${folder} /lib)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
  # RPATH, unlike RUNPATH, also serves the bundled libraries' own dependencies.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${component}_libraries
          DESTINATION ${folder} COMPONENT ${component})
endfunction()

peakline_bundle(peakline_cli bin bundle)
peakline_bundle(peakline lib bundle)
peakline_bundle(peakline_harness lib bundle)
peakline_bundle(peakline_commands lib bundle)
peakline_bundle(peakline_read_h5m ${PEAKLINE_MODULE_FOLDER} bundle)
get_property(modules GLOBAL PROPERTY PEAKLINE_MODULES)
foreach(module IN LISTS modules)
  get_target_property(folder ${module} LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${folder})
  if(folder STREQUAL PEAKLINE_MODULE_FOLDER)
    peakline_bundle(${module} ${folder} bundle)
  else()
    peakline_bundle(${module} ${folder} bundle_tests)
  endif()
endforeach()
if(PEAKLINE_TESTS)
  peakline_bundle(peakline_tests bin bundle_tests)
  if(PEAKLINE_HAS_CUDA)
    peakline_bundle(moving_average bin bundle_tests)
  endif()
endif()

# The C and C++ runtimes stay the node's own: its drivers need versions at least as new as theirs.
# So does Embree, which is larger than all the rest; without it, its peer is left out.
install(RUNTIME_DEPENDENCY_SET bundle_libraries DESTINATION lib COMPONENT bundle
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^libcu"
                            "^libembree")
install(DIRECTORY ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/
        DESTINATION ${PEAKLINE_MODULE_FOLDER} COMPONENT bundle FILES_MATCHING PATTERN "*.missing")
# oneTBB loads its allocator from its own folder at run time, and is slower without it.
find_package(TBB QUIET)
if(TARGET TBB::tbbmalloc)
  install(IMPORTED_RUNTIME_ARTIFACTS TBB::tbbmalloc DESTINATION lib COMPONENT bundle)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . COMPONENT bundle)
