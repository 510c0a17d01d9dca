# The targets of ../libraries.cmake, built from the sources that fetch-sources.sh left in CIPLAN_SOURCES. The libraries'
# own build files are not used: they would probe the system for minutes, and build much that ciplan never calls.
set(sources ${CIPLAN_SOURCES})
if(NOT EXISTS ${sources}/notices)
  message(FATAL_ERROR "There are no sources in ${sources}. Run 'make sources' on Debian 12, and copy its folder here.")
endif()

function(library_from_source name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "FILES;HEADERS;DEFINES;PRIVATE_HEADERS;PRIVATE_DEFINES;USES")
  foreach(paths FILES HEADERS PRIVATE_HEADERS)
    list(TRANSFORM library_${paths} PREPEND ${sources}/)
  endforeach()
  file(GLOB files ${library_FILES})
  set(target library_${name})
  add_library(${target} STATIC ${files})
  add_library(library::${name} ALIAS ${target})
  target_include_directories(${target} SYSTEM PUBLIC ${library_HEADERS})
  target_include_directories(${target} PRIVATE ${library_PRIVATE_HEADERS})
  target_compile_definitions(${target} PUBLIC ${library_DEFINES} PRIVATE ${library_PRIVATE_DEFINES})
  target_compile_options(${target} PRIVATE -w -ffunction-sections -fdata-sections)
  target_link_libraries(${target} PRIVATE ${library_USES})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

foreach(name CLI11::CLI11 doctest::doctest nlohmann_json::nlohmann_json library::tomlplusplus)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE ${sources}/include)
endforeach()

library_from_source(libutf8proc FILES utf8proc/utf8proc.c HEADERS utf8proc DEFINES UTF8PROC_STATIC)
library_from_source(mbedcrypto FILES mbedtls/library/sha1.c mbedtls/library/sha256.c mbedtls/library/platform_util.c
                    HEADERS mbedtls/include)
library_from_source(pugixml FILES pugixml/src/pugixml.cpp HEADERS pugixml/src DEFINES PUGIXML_NO_XPATH)
library_from_source(yaml-0.1 FILES libyaml/src/*.c HEADERS libyaml/include DEFINES YAML_DECLARE_STATIC
                    PRIVATE_DEFINES YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
library_from_source(yaml-cpp FILES yaml-cpp/src/*.cpp HEADERS yaml-cpp/include DEFINES YAML_CPP_STATIC_DEFINE)
# All but gz*.c. Unless fdopen is a macro already, this zlib takes macOS for the classic Mac OS, and breaks it.
library_from_source(zlib FILES zlib/[a-fh-z]*.c HEADERS zlib PRIVATE_DEFINES fdopen=fdopen)

# libgit2 has no TLS or SSH here, and stubs in place of its LGPL folder xdiff/.
set(git2_files libgit2/*.c libgit2/streams/*.c libgit2/transports/*.c util/*.c util/allocators/*.c
               util/hash/builtin.c util/hash/collisiondetect.c util/hash/rfc6234/*.c util/hash/sha1dc/*.c)
set(git2_features LIBGIT2_NO_FEATURES_H GIT_ARCH_64 GIT_THREADS GIT_USE_NSEC GIT_SHA1_COLLISIONDETECT GIT_SHA256_BUILTIN)
set(git2_uses library::zlib)
if(WIN32)
  foreach(file pcre2.h config.h)
    configure_file(${sources}/pcre2/src/${file}.generic pcre2/${file} COPYONLY)
  endforeach()
  configure_file(${sources}/pcre2/src/pcre2_chartables.c.dist pcre2/pcre2_chartables.c COPYONLY)
  set(parts auto_possess compile context error extuni find_bracket match match_data newline ord2utf script_run
            string_utils study tables ucd valid_utf xclass)
  list(TRANSFORM parts REPLACE ".+" "pcre2/src/pcre2_\\0.c")
  library_from_source(pcre2 FILES ${parts} PRIVATE_HEADERS pcre2/src DEFINES PCRE2_STATIC
                      PRIVATE_DEFINES HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8)
  target_sources(library_pcre2 PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/pcre2/pcre2_chartables.c)
  target_include_directories(library_pcre2 PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/pcre2)
  list(APPEND git2_files util/win32/*.c)
  list(APPEND git2_features GIT_REGEX_PCRE2 WIN32 _WIN32_WINNT=0x0600)
  list(APPEND git2_uses library::pcre2 ws2_32 secur32)
else()
  list(APPEND git2_files util/unix/*.c)
  list(APPEND git2_features _GNU_SOURCE GIT_REGEX_REGCOMP GIT_USE_FUTIMENS)
  if(APPLE)
    list(APPEND git2_features GIT_USE_STAT_MTIMESPEC)
  else()
    list(APPEND git2_features GIT_USE_STAT_MTIM)
  endif()
endif()
if(APPLE AND NOT CMAKE_CROSSCOMPILING)  # Only Apple's own kit has iconv, which composes the accents in files' names.
  list(APPEND git2_features GIT_USE_ICONV)
  list(APPEND git2_uses iconv)
endif()
list(TRANSFORM git2_files PREPEND libgit2/src/)
library_from_source(libgit2 FILES ${git2_files} http-parser/http_parser.c HEADERS libgit2/include
                    PRIVATE_HEADERS libgit2/src/libgit2 libgit2/src/util http-parser
                    PRIVATE_DEFINES ${git2_features} USES ${git2_uses})
target_sources(library_libgit2 PRIVATE ${CMAKE_CURRENT_LIST_DIR}/no_xdiff.cpp)
set_target_properties(library_libgit2 PROPERTIES C_STANDARD 11)

# What every program of this build is linked with.
add_library(runtime INTERFACE)
add_library(library::runtime ALIAS runtime)
if(APPLE)
  target_link_options(runtime INTERFACE -Wl,-dead_strip)
elseif(WIN32)
  target_link_options(runtime INTERFACE -s -Wl,--gc-sections ${PROJECT_SOURCE_DIR}/planner/system/windows.manifest)
else()
  # musl's own allocator is slow with several threads, and its threads get a stack of only 128 KiB unless told.
  add_library(mimalloc OBJECT ${sources}/mimalloc/src/static.c)
  target_include_directories(mimalloc PRIVATE ${sources}/mimalloc/include)
  # Without glibc's __USE_ISOC11 it leaves aligned_alloc to musl, and freeing an exception then crashes.
  target_compile_definitions(mimalloc PRIVATE MI_MALLOC_OVERRIDE __USE_ISOC11=1)
  target_compile_options(mimalloc PRIVATE -w -fno-builtin-malloc)
  target_link_libraries(runtime INTERFACE mimalloc $<TARGET_OBJECTS:mimalloc>)
  target_link_options(runtime INTERFACE -s -Wl,--gc-sections,-z,stack-size=8388608)
endif()
