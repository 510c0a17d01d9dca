ciplan_folder(support
  LIBRARIES library::nettle library::unistring
  SOURCES
    change.cpp
    error.cpp
    files.cpp
    glob.cpp
    graph.cpp
    paths.cpp
    sha256.cpp
    text.cpp
    version.cpp
)
