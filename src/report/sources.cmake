target_sources(peakline_report PRIVATE
  report/findings_text.cpp
  report/markdown.cpp
  report/report.cpp
  report/sensor_text.cpp
  report/summary.cpp
  report/table.cpp
  report/terminal.cpp
  report/charts/bars.cpp
  report/charts/labels.cpp
  report/charts/lines.cpp
  report/charts/ruler.cpp
  report/charts/svg.cpp
  report/cluster/cluster_chapter.cpp
  report/cluster/condense.cpp
  report/cluster/soak_chapter.cpp
  report/cluster/spread_table.cpp
  report/document/html_writer.cpp
  report/document/markdown_writer.cpp
  report/document/markup.cpp
  report/sections/bar_charts.cpp
  report/sections/baseline.cpp
  report/sections/baseline_table.cpp
  report/sections/benchmarks.cpp
  report/sections/curves.cpp
  report/sections/energy.cpp
  report/sections/history.cpp
  report/sections/line_chart.cpp
  report/sections/machines.cpp
  report/sections/overview.cpp
  report/sections/roofline.cpp
  report/sections/speed_ups.cpp
  report/sections/summary_chapter.cpp
  report/sections/tables.cpp
  report/survey/ranking.cpp
  report/survey/scores.cpp
  report/survey/setups.cpp
  report/survey/survey.cpp
  report/survey/wording.cpp
  report/tracking/comparison_view.cpp
  report/tracking/history_view.cpp
  report/tracking/passage.cpp
  report/tracking/run_list.cpp
  report/tracking/tracking_json.cpp)
peakline_embed(peakline_report chart_style report/document/chart.css)
peakline_embed(peakline_report page_style report/document/page.css)
peakline_embed(peakline_report page_script report/document/page.js)
# A report of ten thousand results takes a moment at any level, and this one compiles fastest.
target_compile_options(peakline_report PRIVATE -Og)
