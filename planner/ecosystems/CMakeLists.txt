ciplan_folder(ecosystems
  USES formats
  SOURCES
    cargo/cargo.cpp
    code_references.cpp
    discovery.cpp
    document.cpp
    go/go.cpp
    manifest.cpp
    npm/npm.cpp
    python/python.cpp
    python/python_requirements.cpp
    python/setuptools.cpp
    source_tree.cpp
    survey.cpp
    tokens.cpp
)
