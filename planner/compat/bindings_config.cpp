#include "compat/bindings_config.h"

#include "formats/json_output.h"
#include "formats/yaml.h"
#include "map/load/reader.h"
#include "support/text.h"

namespace ciplan::compat {
namespace {

BindingsRoot read_root(Reader& reader, const Value& entry) {
  BindingsRoot root;
  root.root =
      reader.path({.kind = Value::Kind::string, .text = entry.key, .place = entry.key_place}).value_or(entry.key);
  if (root.root != entry.key)
    reader.report(entry.key_place, concat(in_quotes(entry.key), " is not a plain directory path"),
                  "write it without '.' or a final '/'");
  for (const std::string_view key : {"toolkit_version", "release_status"}) {
    if (!is_given(entry[key]))
      reader.report(entry.key_place, concat(in_quotes(entry.key), " has no '", key, '\''), "add it");
  }
  reader.choice(entry["release_status"], {"current", "maintenance"});
  root.status = entry["release_status"].text;
  const std::optional<std::string> toolkit = reader.text(entry["toolkit_version"]);
  const std::vector<uint64_t> numbers = parse_series(toolkit.value_or("")).value_or(std::vector<uint64_t>());
  if (numbers.size() == 3) {
    root.toolkit = *toolkit;
    root.major = std::to_string(numbers[0]);
    root.series = concat(numbers[0], '.', numbers[1]);
  } else if (toolkit) {
    reader.report(entry["toolkit_version"].place, concat(in_quotes(*toolkit), " is not a toolkit version"),
                  "write X.Y.Z, such as \"12.9.1\"");
  }
  return root;
}

}  // namespace

std::vector<BindingsRoot> read_bindings_config(const SourceFile& file) {
  std::vector<Problem> problems;
  const Value document = parse_yaml(file, &problems);
  Reader reader(file, problems);
  if (document["schema_version"].text != "2") {
    reader.stop(document["schema_version"].place, "'schema_version' must be 2",
                "this is the form that has cuda.bindings.package_roots");
  }
  const Value& entries = document["cuda"]["bindings"]["package_roots"];
  std::vector<BindingsRoot> roots;
  for (const Value& entry : reader.mapping(entries)) roots.push_back(read_root(reader, entry));
  reader.stop_if_any();
  if (roots.size() != 2 || roots[0].status == roots[1].status || roots[0].major == roots[1].major) {
    reader.stop(entries.key_place,
                "cuda.bindings.package_roots must hold one current and one maintenance root, of different CUDA majors",
                "for other arrangements, use 'ciplan plan' with a map");
  }
  return roots;
}

std::string bindings_config_json(const std::vector<BindingsRoot>& roots) {
  Json entries = Json::array();
  for (const BindingsRoot& root : roots) {
    entries.push_back({{"ctk_target", root.series},
                       {"cuda_major", root.major},
                       {"cuda_variant", root.line()},
                       {"package_root", root.root},
                       {"release_status", root.status},
                       {"toolkit_version", root.toolkit}});
  }
  return json_text(Json{{"package_roots", entries}, {"schema_version", 2}});
}

}  // namespace ciplan::compat
