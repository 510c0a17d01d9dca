find_package(Threads REQUIRED)

ciplan_folder(support
  USES system library::mbedcrypto
  LIBRARIES library::libutf8proc Threads::Threads
  SOURCES
    change.cpp
    error.cpp
    files.cpp
    glob.cpp
    graph.cpp
    parallel.cpp
    paths.cpp
    sha256.cpp
    text.cpp
    tree.cpp
    version.cpp
)
