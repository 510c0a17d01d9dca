ciplan_folder(report
  USES run
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES
    deferred.cpp
    figures.cpp
    graph.cpp
    html/charts.cpp
    html/replay_html.cpp
    json/explain_json.cpp
    json/gate_plan.cpp
    json/plan_json.cpp
    json/receipts_json.cpp
    json/release_json.cpp
    json/replay_json.cpp
    markdown/markdown.cpp
    markdown/summary.cpp
    replay.cpp
    task_table.cpp
    terminal/explain_text.cpp
    terminal/preview.cpp
    terminal/release_text.cpp
    terminal/replay_text.cpp
    terminal/run_text.cpp
    terminal/text_page.cpp
)
