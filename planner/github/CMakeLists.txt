ciplan_folder(github
  USES app
  SOURCES
    annotations.cpp
    event.cpp
    gate.cpp
    gate_input.cpp
    outputs.cpp
    plan_step.cpp
    runner.cpp
    scope.cpp
    verdict.cpp
)
