ciplan_folder(github
  USES report
  SOURCES
    annotations.cpp
    event.cpp
    gate.cpp
    gate_input.cpp
    outputs.cpp
)
