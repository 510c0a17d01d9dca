ciplan_folder(formats
  USES support
  LIBRARIES library::yaml-cpp library::yaml-0.1 nlohmann_json::nlohmann_json library::tomlplusplus library::pugixml
  SOURCES
    generated_yaml.cpp
    json_input.cpp
    json_output.cpp
    source_text.cpp
    toml.cpp
    xml.cpp
    yaml.cpp
    yaml_traps.cpp
)
