find_package(Threads REQUIRED)

ciplan_folder(git
  USES support
  LIBRARIES library::libgit2 library::zlib Threads::Threads
  SOURCES
    config.cpp
    history/default_branch.cpp
    history/diff.cpp
    history/first_parents.cpp
    history/history.cpp
    history/line_diff.cpp
    history/merge_base.cpp
    history/patch.cpp
    history/revision.cpp
    history/tag_coverage.cpp
    links/link_graph.cpp
    links/link_source.cpp
    links/linked_files.cpp
    links/links_as_files.cpp
    links/path_resolver.cpp
    links/symlinks.cpp
    objects/budget.cpp
    objects/commit.cpp
    objects/damage_guards.cpp
    objects/handles.cpp
    objects/objects.cpp
    objects/replacements.cpp
    objects/tree.cpp
    ownership.cpp
    repository.cpp
    worktree/directory_files.cpp
    worktree/ignore_rules.cpp
    worktree/staged.cpp
    worktree/untracked.cpp
    worktree/work_files.cpp
    worktree/work_tree.cpp
)
