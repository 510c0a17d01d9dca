ciplan_folder(app
  USES advice git report
  LIBRARIES embedded
  SOURCES
    check.cpp
    drift.cpp
    explain.cpp
    init.cpp
    pending.cpp
    plan.cpp
    preview.cpp
    release.cpp
    replay.cpp
    steps/changes.cpp
    steps/checkout.cpp
    steps/discovery.cpp
    steps/given_paths.cpp
    steps/local_plan.cpp
    steps/lockfiles.cpp
    steps/manifests.cpp
    steps/planning.cpp
    steps/receipts_files.cpp
    steps/snapshot.cpp
    steps/sources.cpp
    steps/tags.cpp
)
