# The model, and its readers.
set(readers geometry/model/readers)
target_sources(peakline PRIVATE
  geometry/model/edge_table.cpp
  geometry/model/hash.cpp
  geometry/model/measure.cpp
  geometry/model/model.cpp
  geometry/model/open_edges.cpp
  geometry/model/orient.cpp
  geometry/model/validate.cpp
  geometry/model/weld.cpp
  ${readers}/format.cpp
  ${readers}/h5m/launch.cpp
  ${readers}/h5m/reply.cpp
  ${readers}/lines.cpp
  ${readers}/load.cpp
  ${readers}/obj.cpp
  ${readers}/ply.cpp
  ${readers}/ply_header.cpp
  ${readers}/polygons.cpp
  ${readers}/stl.cpp)

# The only user of HDF5. The library starts it and so depends on it, which is why it compiles the
# few sources that they share for itself.
add_executable(peakline_read_h5m
  ${readers}/h5m/geometry.cpp
  ${readers}/h5m/hdf5_file.cpp
  ${readers}/h5m/main.cpp
  ${readers}/h5m/materials.cpp
  ${readers}/h5m/reply.cpp
  ${readers}/h5m/sets.cpp
  ${readers}/lines.cpp
  geometry/model/validate.cpp
  support/files.cpp
  support/text.cpp)
set_target_properties(peakline_read_h5m PROPERTIES OUTPUT_NAME read-h5m
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PEAKLINE_MODULE_FOLDER})
target_include_directories(peakline_read_h5m PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(peakline_read_h5m PRIVATE peakline_internal peakline_hdf5)
add_dependencies(peakline peakline_read_h5m)
