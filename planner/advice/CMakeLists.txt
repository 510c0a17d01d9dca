ciplan_folder(advice
  USES ecosystems engine
  SOURCES
    check/audit.cpp
    check/coverage.cpp
    check/lint.cpp
    check/lint_globs.cpp
    init/commands.cpp
    init/draft.cpp
    init/draft_rules.cpp
    init/known_files.cpp
    init/map_text.cpp
    init/used_files.cpp
    init/workflow.cpp
)
