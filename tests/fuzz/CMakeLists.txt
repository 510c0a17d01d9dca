# Only what the targets reach is compiled.
set(planner ${PROJECT_SOURCE_DIR}/planner)
file(GLOB sources CONFIGURE_DEPENDS ${planner}/support/*.cpp ${planner}/map/*.cpp ${planner}/engine/*.cpp)
find_package(nlohmann_json REQUIRED)
add_executable(fuzzers fuzzer.cpp ${sources} ${planner}/report/plan_json.cpp ${planner}/report/receipts_json.cpp)
ciplan_unite_by_folder(fuzzers ${sources})
target_include_directories(fuzzers PRIVATE ${planner} ..)
target_link_libraries(fuzzers PRIVATE PkgConfig::LIBRARIES nlohmann_json::nlohmann_json)
target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
