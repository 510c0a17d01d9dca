// Helm, Terraform and Kustomize name the folders that they build on by plain paths.
#include "ecosystems/document.h"
#include "ecosystems/services/services.h"
#include "ecosystems/tokens.h"
#include "formats/source_text.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

// One that is not in the repository is a URL, or is fetched from a registry.
void require_stack_path(const Tree& tree, std::string_view written, const std::string& file, Place place,
                        Manifest& manifest) {
  const std::optional<std::string> path = local_path(manifest.directory, written);
  if (!path || (!is_relative_path(written) && !tree.has_folder(*path))) return;
  const Requirement::Form form = tree.has_folder(*path) ? Requirement::Form::package : Requirement::Form::files;
  manifest.requirements.push_back({.name = "", .file = file, .place = place, .path = path, .form = form});
}

void read_chart(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  const Document chart(tree, manifest.path);
  manifest.name = chart["name"].text;
  if (const Value& version = chart["version"]; version.is_scalar())
    manifest.versions.push_back({version.text, manifest.path, version.key_place});
  const auto add_dependencies = [&](const Document& document) {
    constexpr std::string_view scheme = "file://";
    for (const Value& dependency : document.list(document["dependencies"])) {
      const Value& source = dependency["repository"];
      if (source.text.starts_with(scheme))
        require_stack_path(tree, source.text.substr(scheme.size()), document.file().name, source.place, manifest);
    }
  };
  add_dependencies(chart);
  // Charts of the first version list them apart.
  if (const std::string list = join_path(manifest.directory, "requirements.yaml"); tree.has(list))
    add_dependencies(Document(tree, list));
}

struct ModuleSource {
  std::string path;
  Place place;
};

std::vector<ModuleSource> read_module_sources(const SourceFile& file) {
  // A heredoc or a `//` comment may hold `/*`, which must not hide what follows.
  const std::vector<Token> tokens =
      tokenize(file.text, {.quotes_at = line_quotes_at, .line_comment = "#", .has_block_comments = false});
  std::vector<ModuleSource> sources;
  const LineCounter lines(file.text);
  for (size_t at = 2; at < tokens.size(); ++at) {
    const Token& value = tokens[at];
    if (tokens[at - 2].is("source") && tokens[at - 1].is("=") && value.is_string() && is_relative_path(value.text))
      sources.push_back({std::string(value.text), lines.place_of(value.offset)});
  }
  return sources;
}

bool is_terraform_file(const Tree& /*tree*/, std::string_view path) { return path.ends_with(".tf"); }

void read_terraform(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  for (const ListedFile& file : tree.below(manifest.directory)) {
    if (!is_terraform_file(tree, file.path) || parent_directory(file.path) != manifest.directory) continue;
    for (const ModuleSource& source : *tree.parsed(file, read_module_sources))
      require_stack_path(tree, source.path, file.path, source.place, manifest);
  }
}

bool is_kustomization(const Tree& /*tree*/, std::string_view path) {
  return file_name(path) == "kustomization.yaml" || file_name(path) == "kustomization.yml";
}

void read_kustomization(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  const Document document(tree, manifest.path);
  for (const std::string_view key : {"resources", "bases", "components", "generators", "transformers", "validators"}) {
    for (const Value& item : document.list(document[key]))
      require_stack_path(tree, item.text, manifest.path, item.place, manifest);
  }
}

}  // namespace

Ecosystem helm_ecosystem() {
  return {
      .name = "helm",
      .wants_as_fallback = [](const Tree& /*tree*/, std::string_view path) { return file_name(path) == "Chart.yaml"; },
      .read = read_chart,
      .resolves_names = false,
      .names_all_inputs = true,
      .source_suffixes = {".yaml"},
      .tools = helm_tools,
      .commands = helm_commands};
}

Ecosystem terraform_ecosystem() {
  return {.name = "terraform",
          .wants_as_fallback = is_terraform_file,
          .read = read_terraform,
          .resolves_names = false,
          .names_all_inputs = true,
          .source_suffixes = {".tf"},
          .own_tests = {"*.tftest.hcl"},
          .tools = terraform_tools,
          .commands = terraform_commands};
}

Ecosystem kustomize_ecosystem() {
  return {.name = "kustomize",
          .wants_as_fallback = is_kustomization,
          .read = read_kustomization,
          .resolves_names = false,
          .names_all_inputs = true,
          .source_suffixes = {".yaml"},
          .has_test_folders = false,
          .commands = kustomize_commands};
}

}  // namespace ciplan::ecosystems
