# The libraries of others. Each is linked by its name, so that one build serves a static program and a shared one.
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)

foreach(wanted libgit2>=1.5 yaml-cpp>=0.7 yaml-0.1 libutf8proc zlib pugixml)
  string(REGEX REPLACE ">=.*" "" name ${wanted})
  pkg_check_modules(${name} REQUIRED ${wanted})
  add_library(library::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(library::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_directories(library::${name} INTERFACE ${${name}_LIBRARY_DIRS})
  target_link_libraries(library::${name} INTERFACE ${${name}_LIBRARIES})
endforeach()

# Before 3.6, Mbed TLS has no file for pkg-config.
find_path(MBEDTLS_INCLUDE_DIR mbedtls/sha256.h REQUIRED)
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)
cmake_path(GET MBEDCRYPTO_LIBRARY PARENT_PATH mbedcrypto_directory)
add_library(library::mbedcrypto INTERFACE IMPORTED GLOBAL)
target_include_directories(library::mbedcrypto INTERFACE ${MBEDTLS_INCLUDE_DIR})
target_link_directories(library::mbedcrypto INTERFACE ${mbedcrypto_directory})
target_link_libraries(library::mbedcrypto INTERFACE mbedcrypto)

find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(library::tomlplusplus INTERFACE IMPORTED)
target_include_directories(library::tomlplusplus INTERFACE ${TOML_INCLUDE_DIR})
