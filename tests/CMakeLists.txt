find_package(doctest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(ciplan_tests ${sources})
target_include_directories(ciplan_tests PRIVATE .)
target_link_libraries(ciplan_tests PRIVATE planner doctest::doctest)
target_compile_definitions(ciplan_tests PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS CIPLAN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CIPLAN_BINARY="${PROJECT_BINARY_DIR}/ciplan")
add_test(NAME doctest COMMAND ciplan_tests)
add_dependencies(ciplan_tests ciplan)
