# Writes two sources into ${generated}: the list of commands, and the files that the binary carries.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*_command.cpp)
list(TRANSFORM commands REPLACE "\\.cpp$" "()")
list(JOIN commands ", " calls)
file(CONFIGURE OUTPUT ${generated}/all_commands.cpp @ONLY CONTENT [[
#include "cli/command.h"
namespace ciplan::cli {
Command @calls@;
std::vector<Command> all_commands() { return {@calls@}; }
}
]])

set(constants "inline constexpr std::string_view version = \"${PROJECT_VERSION}\";\n")
macro(embed name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(APPEND constants "inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";\n")
endmacro()
embed(map_schema schemas/map.schema.json)
embed(cuda_python_map config/cuda-python.yml)
embed(monorepo_workflow examples/monorepo/.github/workflows/ci.yml)
file(CONFIGURE OUTPUT ${generated}/embedded.h @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace ciplan::embedded {
@constants@}
]])
add_library(embedded INTERFACE)
target_include_directories(embedded INTERFACE ${generated})
