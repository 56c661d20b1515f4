target_sources(peakline_harness PRIVATE
  results/formats/base_unit.cpp
  results/formats/dates.cpp
  results/formats/figures.cpp
  results/formats/formats.cpp
  results/formats/json_reader.cpp
  results/formats/json_view.cpp
  results/formats/text_file.cpp)
