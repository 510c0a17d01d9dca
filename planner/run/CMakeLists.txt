ciplan_folder(run
  USES engine
  SOURCES
    findings.cpp
    runner.cpp
    schedule.cpp
    strace.cpp
    unit_projects.cpp
    workspaces.cpp
)
