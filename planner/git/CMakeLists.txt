ciplan_folder(git
  USES support
  LIBRARIES library::libgit2 library::nettle library::zlib
  SOURCES
    history/default_branch.cpp
    history/diff.cpp
    history/first_parents.cpp
    history/history.cpp
    history/merge_base.cpp
    history/patch.cpp
    history/revision.cpp
    history/tag_coverage.cpp
    links/link_graph.cpp
    links/link_source.cpp
    links/path_resolver.cpp
    links/symlinks.cpp
    objects/budget.cpp
    objects/commit.cpp
    objects/damage_guards.cpp
    objects/handles.cpp
    objects/objects.cpp
    objects/tree.cpp
    ownership.cpp
    repository.cpp
    worktree/directory_files.cpp
    worktree/work_files.cpp
    worktree/work_tree.cpp
)
