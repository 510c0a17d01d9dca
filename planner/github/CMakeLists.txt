ciplan_folder(github
  USES app
  SOURCES
    annotations.cpp
    event.cpp
    gate_step.cpp
    needs.cpp
    outputs.cpp
    plan_step.cpp
    runner.cpp
    scope.cpp
)
