find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libgit2>=1.5 yaml-cpp>=0.7 nettle zlib)

include(generated.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$")

add_library(planner STATIC ${sources} ${generated}/all_commands.cpp)
target_include_directories(planner PUBLIC . ${generated})
target_link_libraries(planner PUBLIC PkgConfig::LIBRARIES Threads::Threads
                              PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)

add_executable(ciplan cli/main.cpp)
target_link_libraries(ciplan PRIVATE planner)

foreach(target planner ciplan)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           $<$<BOOL:${CIPLAN_WERROR}>:-Werror>)
endforeach()
