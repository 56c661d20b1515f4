# `cmake --install` writes the components runtime (the program, its libraries and modules) and
# development (the headers, the CMake package and the examples). The result can be moved.

include(CMakePackageConfigHelpers)

# Lets a target that is installed in `folder` find the libraries in lib/, and then those that it
# was linked with outside the system's folders. It is built in that folder with that path too: CMake
# would pad another with empty entries, which make the loader search the working directory.
function(peakline_relocate target folder)
  file(RELATIVE_PATH to_libraries /${folder} /lib)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}"
                        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  if(folder STREQUAL bin) # with a link at the top of the build folder
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    string(REPLACE peakline_cli peakline name ${target})
    file(CREATE_LINK bin/${name} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  endif()
  # RPATH, unlike RUNPATH, also serves the bundled libraries' own dependencies.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()

# The folder that a module is built in, and so installed in.
function(peakline_folder_of module result)
  get_target_property(folder ${module} LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${folder})
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

set(PEAKLINE_LIBRARIES peakline peakline_harness peakline_commands)
set(PEAKLINE_PRIVATE_FILES peakline_read_h5m)
set(PEAKLINE_TEST_MODULES "")
get_property(modules GLOBAL PROPERTY PEAKLINE_MODULES)
foreach(module IN LISTS modules)
  peakline_folder_of(${module} folder)
  if(folder STREQUAL PEAKLINE_MODULE_FOLDER)
    list(APPEND PEAKLINE_PRIVATE_FILES ${module})
  else()
    list(APPEND PEAKLINE_TEST_MODULES ${module})
  endif()
endforeach()

peakline_relocate(peakline_cli bin)
foreach(target IN LISTS PEAKLINE_LIBRARIES)
  peakline_relocate(${target} lib)
endforeach()
foreach(target IN LISTS PEAKLINE_PRIVATE_FILES)
  peakline_relocate(${target} ${PEAKLINE_MODULE_FOLDER})
endforeach()

set_target_properties(peakline_cli PROPERTIES EXPORT_NAME program)
foreach(name IN ITEMS harness commands main)
  set_target_properties(peakline_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
install(TARGETS peakline_cli ${PEAKLINE_LIBRARIES} peakline_main EXPORT peakline
        RUNTIME DESTINATION bin COMPONENT runtime
        LIBRARY DESTINATION lib COMPONENT runtime
        ARCHIVE DESTINATION lib COMPONENT development
        INCLUDES DESTINATION include)
install(TARGETS ${PEAKLINE_PRIVATE_FILES} DESTINATION ${PEAKLINE_MODULE_FOLDER} COMPONENT runtime)
if(TARGET peakline_mpi)
  peakline_relocate(peakline_mpi ${PEAKLINE_MODULE_FOLDER})
  install(TARGETS peakline_mpi DESTINATION ${PEAKLINE_MODULE_FOLDER} COMPONENT runtime)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER}/
        DESTINATION ${PEAKLINE_MODULE_FOLDER} COMPONENT runtime
        FILES_MATCHING PATTERN "*.missing" PATTERN "*.json")
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/peakline COMPONENT runtime)

set(package lib/cmake/peakline)
set(version_file ${PROJECT_BINARY_DIR}/generated/peakline-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/peakline DESTINATION include COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION share/peakline COMPONENT development
        USE_SOURCE_PERMISSIONS)
install(EXPORT peakline NAMESPACE peakline:: FILE peakline-targets.cmake
        DESTINATION ${package} COMPONENT development)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/peakline-config.cmake ${version_file}
        DESTINATION ${package} COMPONENT development)
