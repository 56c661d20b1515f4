target_sources(peakline_harness PRIVATE
  results/formats/annotations.cpp
  results/formats/babelstream_reader.cpp
  results/formats/base_unit.cpp
  results/formats/clpeak_reader.cpp
  results/formats/dates.cpp
  results/formats/figures.cpp
  results/formats/formats.cpp
  results/formats/gbench_reader.cpp
  results/formats/gbench_writer.cpp
  results/formats/json_reader.cpp
  results/formats/json_view.cpp
  results/formats/nvbench_reader.cpp
  results/formats/nvbench_writer.cpp
  results/formats/phoronix_reader.cpp
  results/formats/phoronix_writer.cpp
  results/formats/text_file.cpp
  results/formats/writers.cpp
  results/formats/xml_reader.cpp
  results/formats/table/arrange.cpp
  results/formats/table/cells.cpp
  results/formats/table/date_column.cpp
  results/formats/table/exported_columns.cpp
  results/formats/table/markdown_tables.cpp
  results/formats/table/rows.cpp
  results/formats/table/table_reader.cpp)
target_link_libraries(peakline_harness PRIVATE pugixml::pugixml)

target_sources(peakline_cli PRIVATE cli/export.cpp cli/export_markdown.cpp cli/import.cpp)
