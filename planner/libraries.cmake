# The libraries of others. Each is linked by its name, so that one build serves a static program and a shared one.
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)

foreach(wanted libgit2>=1.5 yaml-cpp>=0.7 nettle zlib)
  string(REGEX REPLACE ">=.*" "" name ${wanted})
  pkg_check_modules(${name} REQUIRED ${wanted})
  add_library(library::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(library::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_directories(library::${name} INTERFACE ${${name}_LIBRARY_DIRS})
  target_link_libraries(library::${name} INTERFACE ${${name}_LIBRARIES})
endforeach()

find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(library::tomlplusplus INTERFACE IMPORTED)
target_include_directories(library::tomlplusplus INTERFACE ${TOML_INCLUDE_DIR})
