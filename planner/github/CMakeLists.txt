ciplan_folder(github
  USES app
  SOURCES
    annotations.cpp
    gate_step.cpp
    needs.cpp
    outputs.cpp
    plan_step.cpp
    runner.cpp
    scope.cpp
    trigger.cpp
)
