if(WIN32)
  set(sources windows.cpp windows_process.cpp)
else()
  set(sources posix.cpp posix_process.cpp)
endif()

ciplan_folder(system SOURCES ${sources})
