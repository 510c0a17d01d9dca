ciplan_folder(advice
  USES ecosystems engine
  SOURCES
    check/audit.cpp
    check/coverage.cpp
    check/lint.cpp
    check/lint_deferred.cpp
    check/lint_globs.cpp
    init/first_map.cpp
    init/jobs.cpp
    init/known_files.cpp
    init/map_text.cpp
    init/rules.cpp
    init/used_files.cpp
    init/workflow.cpp
    workflows.cpp
)
