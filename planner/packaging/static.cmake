# Links the system's libraries into ciplan, so that it starts sooner. The C library stays shared, since glibc is LGPL.
# The stubs replace private names of libgit2, so this is only tried with the version whose names those are.
# jemalloc frees what another thread made more cheaply than the C library does, which takes a quarter off a replay.
set(static_options -static-libstdc++ -static-libgcc -Wl,--gc-sections,-Bstatic)
set(static_libraries git2 yaml-cpp yaml pugixml utf8proc mbedcrypto http_parser pcre2-8 z jemalloc -Wl,-Bdynamic)
set(no_network ${CMAKE_CURRENT_LIST_DIR}/no_network.cpp)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT libgit2_VERSION MATCHES "^1\\.5\\.")
  return()
endif()
include(CheckCXXSourceRuns)
set(CMAKE_REQUIRED_LINK_OPTIONS ${static_options})
set(CMAKE_REQUIRED_LIBRARIES ${static_libraries})
check_cxx_source_runs("#include <git2.h>
  #include \"${no_network}\"
  int main() { return git_libgit2_init() == 1 ? 0 : 1; }" CIPLAN_STATIC_LIBRARIES_WORK)
if(CIPLAN_STATIC_LIBRARIES_WORK)
  target_sources(ciplan PRIVATE ${no_network} ${CMAKE_CURRENT_LIST_DIR}/no_xdiff.cpp)
  target_link_options(ciplan PRIVATE ${static_options} $<$<CONFIG:Release>:-s>)
  target_link_libraries(ciplan PRIVATE ${static_libraries})
endif()
