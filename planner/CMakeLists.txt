find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libgit2>=1.5 yaml-cpp>=0.7 nettle)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$")

add_library(planner STATIC ${sources})
target_include_directories(planner PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(planner PUBLIC PkgConfig::LIBRARIES Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(planner PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${CIPLAN_WERROR}>:-Werror>)
