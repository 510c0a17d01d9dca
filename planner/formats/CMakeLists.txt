ciplan_folder(formats
  USES support
  LIBRARIES library::yaml-cpp nlohmann_json::nlohmann_json library::tomlplusplus
  SOURCES
    json_input.cpp
    json_output.cpp
    toml.cpp
    yaml.cpp
    yaml_traps.cpp
)
