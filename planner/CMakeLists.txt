find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libgit2>=1.5 yaml-cpp>=0.7 nettle zlib)

include(generated.cmake)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/planner/(cli/main\\.cpp|packaging/[^/]*)$")

# Programs link the libraries themselves, since ciplan may take them static and the others shared.
add_library(planner STATIC ${sources} ${generated}/all_commands.cpp)
ciplan_unite_by_folder(planner ${sources})
target_include_directories(planner PUBLIC . ${generated})
target_include_directories(planner SYSTEM PUBLIC ${LIBRARIES_INCLUDE_DIRS} PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(planner PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_options(planner PRIVATE -ffunction-sections -fdata-sections)

add_executable(ciplan cli/main.cpp)
target_link_libraries(ciplan PRIVATE planner)
include(packaging/static.cmake)
if(NOT CIPLAN_FUZZ AND NOT CIPLAN_SANITIZE)
  include(packaging/install.cmake)
endif()

foreach(target planner ciplan write_manuals)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             $<$<BOOL:${CIPLAN_WERROR}>:-Werror>)
  endif()
endforeach()
