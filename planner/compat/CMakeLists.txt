ciplan_folder(compat
  USES engine
  SOURCES
    bindings_config.cpp
    workplan.cpp
)
