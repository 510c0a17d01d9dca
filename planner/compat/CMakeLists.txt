ciplan_folder(compat
  USES engine
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES
    bindings_config.cpp
    workplan.cpp
)
