target_sources(peakline_harness PRIVATE
  results/changes.cpp
  results/history.cpp
  results/store/database.cpp
  results/store/reading.cpp
  results/store/resolve.cpp
  results/store/rows.cpp
  results/store/schema.cpp
  results/store/store.cpp
  results/store/writing.cpp)
target_link_libraries(peakline_harness PRIVATE SQLite::SQLite3)

target_sources(peakline_cli PRIVATE
  cli/benchmark_options.cpp
  cli/command_line.cpp
  cli/exchange_options.cpp
  cli/geometry_options.cpp
  cli/report_options.cpp
  cli/store_options.cpp)
