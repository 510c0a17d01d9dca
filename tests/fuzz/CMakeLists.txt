add_executable(fuzzers fuzzer.cpp)
target_include_directories(fuzzers PRIVATE ..)
target_link_libraries(fuzzers PRIVATE report)
target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
