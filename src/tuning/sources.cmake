target_sources(peakline PRIVATE
  tuning/saved_shapes.cpp
  tuning/tuned.cpp
  tuning/tuning_file.cpp)
target_link_libraries(peakline PRIVATE nlohmann_json::nlohmann_json)
