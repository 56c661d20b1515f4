target_sources(peakline PRIVATE support/private_folder.cpp support/spawn.cpp)

target_sources(peakline_harness PRIVATE
  harness/timers/cpu_wait.cpp
  results/changes.cpp
  results/contention.cpp
  results/history.cpp
  results/compare/compare_runs.cpp
  results/compare/comparison.cpp
  results/compare/drift.cpp
  results/compare/evidence.cpp
  results/compare/pairing.cpp
  results/store/database.cpp
  results/store/reading.cpp
  results/store/resolve.cpp
  results/store/rows.cpp
  results/store/schema.cpp
  results/store/store.cpp
  results/store/writing.cpp)
target_link_libraries(peakline_harness PRIVATE SQLite::SQLite3)

target_sources(peakline_report PRIVATE
  report/tracking/comparison_view.cpp
  report/tracking/history_view.cpp
  report/tracking/passage.cpp
  report/tracking/run_list.cpp
  report/tracking/tracking_json.cpp)
target_link_libraries(peakline_report PRIVATE nlohmann_json::nlohmann_json)

target_sources(peakline_cli PRIVATE
  cli/benchmark_options.cpp
  cli/case_filter.cpp
  cli/command_line.cpp
  cli/compare.cpp
  cli/exchange_options.cpp
  cli/geometry_options.cpp
  cli/history.cpp
  cli/report_options.cpp
  cli/run_keeper.cpp
  cli/runs.cpp
  cli/store_options.cpp)
