# The model, and its readers.
target_sources(peakline PRIVATE
  geometry/model/edge_table.cpp
  geometry/model/hash.cpp
  geometry/model/measure.cpp
  geometry/model/model.cpp
  geometry/model/open_edges.cpp
  geometry/model/orient.cpp
  geometry/model/validate.cpp
  geometry/model/weld.cpp)
