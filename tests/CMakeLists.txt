if(NOT CIPLAN_SOURCES)
  find_package(doctest REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp helpers/*.cpp)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # These start git, a shell and GNU tools. For Windows, tests/platforms/compare.py covers their ground.
  list(FILTER sources EXCLUDE REGEX "/tests/(app|cli|compat|git|github|released)/|/helpers/process.cpp$")
  list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/platforms/no_process.cpp)
endif()

# The program that the tests start.
set(binary ${PROJECT_BINARY_DIR}/ciplan)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(binary ${PROJECT_BINARY_DIR}/emulated/ciplan)
  file(GENERATE OUTPUT ${binary} CONTENT "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '$<TARGET_FILE:ciplan>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

add_executable(ciplan_tests ${sources})
set_target_properties(ciplan_tests PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(helpers/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(ciplan_tests ciplan)
target_include_directories(ciplan_tests PRIVATE .)
target_link_libraries(ciplan_tests PRIVATE cli library::libgit2 library::yaml-cpp library::zlib doctest::doctest
                      nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:library::runtime>)
# Optimising the tests would cost more time than it saves.
target_compile_options(ciplan_tests PRIVATE -O0)
target_compile_definitions(ciplan_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           CIPLAN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CIPLAN_BINARY="${binary}")
if(CIPLAN_QUICK)
  target_precompile_headers(ciplan_tests PRIVATE ${standard_headers} <doctest/doctest.h>)
endif()

if(CIPLAN_SANITIZE)
  target_sources(ciplan PRIVATE helpers/known_leaks.cpp)
endif()

# One entry for each file, so that ctest can run them side by side.
foreach(source ${sources})
  if(source MATCHES "([^/]+/[^/]+)_test\\.cpp$")
    add_test(NAME ${CMAKE_MATCH_1} COMMAND ciplan_tests --source-file=*tests/${CMAKE_MATCH_1}_test.cpp)
    set_tests_properties(${CMAKE_MATCH_1} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 \\|"
                         SKIP_REGULAR_EXPRESSION "SKIPPED:")
  endif()
endforeach()

if(CIPLAN_SOURCES)
  return()
endif()
# Debian's packages are for its own Python, which need not be the first on PATH.
find_program(CIPLAN_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with jsonschema and PyYAML")
add_test(NAME schemas COMMAND ${CIPLAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schemas/validate.py $<TARGET_FILE:ciplan>)
