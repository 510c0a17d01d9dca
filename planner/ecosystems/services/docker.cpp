// A Dockerfile names its sources from a context, and does not say which folder that is.
#include <algorithm>

#include "ecosystems/document.h"
#include "ecosystems/lookup.h"
#include "ecosystems/mentions.h"
#include "ecosystems/search.h"
#include "ecosystems/services/services.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_dockerfile(std::string_view path) {
  const std::string_view name = file_name(path);
  if (name.starts_with("Dockerfile.")) return !name.ends_with(".dockerignore") && !name.ends_with(".md");
  return name == "Dockerfile" || name == "Containerfile" || name.ends_with(".Dockerfile") ||
         name.ends_with(".dockerfile");
}

// The words of each instruction, with its continued lines. They point into the text.
std::vector<std::vector<std::string_view>> docker_instructions(std::string_view text) {
  std::vector<std::vector<std::string_view>> instructions;
  bool goes_on = false;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (!goes_on) instructions.emplace_back();
    goes_on = line.ends_with('\\');
    for (line = trim(line.substr(0, line.size() - (goes_on ? 1 : 0))); !line.empty(); line = trim(line)) {
      instructions.back().push_back(line.substr(0, line.find_first_of(" \t")));
      line.remove_prefix(instructions.back().back().size());
    }
  }
  return instructions;
}

// The sources of COPY and ADD, in either form.
std::vector<std::string_view> copied_sources(const std::vector<std::string_view>& words) {
  std::vector<std::string_view> sources;
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (word.starts_with("--from=") || word.starts_with("<<")) return {};
    if (!word.starts_with("--")) std::ranges::copy(command_words(word), std::back_inserter(sources));
  }
  if (!sources.empty()) sources.pop_back();
  return sources;
}

// A mount binds the whole context unless it says otherwise.
std::optional<std::string_view> mounted_source(std::string_view word) {
  constexpr std::string_view option = "--mount=";
  if (!word.starts_with(option)) return std::nullopt;
  std::string_view source = word.substr(0, 0);
  for (const std::string_view field : split(word.substr(option.size()), ',')) {
    if (field.starts_with("from=") || (field.starts_with("type=") && field != "type=bind")) return std::nullopt;
    if (field.starts_with("source=") || field.starts_with("src=")) source = field.substr(field.find('=') + 1);
  }
  return source;
}

// The whole context is ".".
References docker_references(const SourceFile& file) {
  References references;
  const auto add = [&](std::string_view source) {
    const auto offset = static_cast<size_t>(source.data() - file.text.data());
    if (source.starts_with('/')) source.remove_prefix(1);
    if (source.find_first_not_of("./*") == std::string_view::npos && !source.starts_with("..")) {
      references.push_back({Reference::Kind::mention, ".", offset});
    } else {
      add_paths_in_words(source, offset, Wording::settings, Reference::Start::above, references);
    }
  };
  for (const std::vector<std::string_view>& words : docker_instructions(file.text)) {
    const std::string verb = words.empty() ? "" : lowercase(words[0]);
    if (verb == "copy" || verb == "add") std::ranges::for_each(copied_sources(words), add);
    for (const std::string_view word : words) {
      if (const std::optional<std::string_view> source = mounted_source(word)) add(*source);
    }
  }
  std::erase_if(references, [](const Reference& reference) { return reference.kind == Reference::Kind::word; });
  return references;
}

// By Dockerfile. Of several, the outermost.
using DockerContexts = std::map<std::string, std::string>;

DockerContexts read_compose_contexts(const SourceFile& file) {
  DockerContexts contexts;
  const Document document(file);
  for (const Value& service : document["services"].items) {
    const Value& build = service["build"];
    const auto context = local_path(parent_directory(file.name), (build.is_scalar() ? build : build["context"]).text);
    if (build.is_null() || !context) continue;
    const auto path = local_path(*context, build["dockerfile"].is_null() ? "Dockerfile" : build["dockerfile"].text);
    if (!path) continue;
    std::string& known = contexts.try_emplace(*path, *context).first->second;
    if (is_within(known, *context)) known = *context;
  }
  return contexts;
}

// By the compose files in the folders above the Dockerfile.
std::optional<std::string> composed_context(const Tree& tree, const std::string& dockerfile) {
  std::optional<std::string> outermost;
  for (std::string_view folder = dockerfile; !folder.empty();) {
    folder = parent_directory(folder);
    for (const std::string_view name : {"compose.", "docker-compose."}) {
      for (const ListedFile& file : tree.starting_with(join_path(folder, name))) {
        if (!file.path.ends_with(".yaml") && !file.path.ends_with(".yml")) continue;
        try {
          const std::shared_ptr<const DockerContexts> contexts = tree.parsed(file, read_compose_contexts);
          const auto found = contexts->find(dockerfile);
          if (found != contexts->end() && (!outermost || is_within(*outermost, found->second)))
            outermost = found->second;
        } catch (const Error&) {
          continue;  // Compose could build nothing from it either.
        }
      }
    }
  }
  return outermost;
}

// Whatever else it copies is found by the search of its files.
void read_dockerfiles(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  for (const ListedFile& file : tree.below(manifest.directory)) {
    if (!is_dockerfile(file.path) || parent_directory(file.path) != manifest.directory) continue;
    if (tree.read(file.path).text.size() > max_searched_bytes) {
      add_whole_folder(manifest, {.name = "", .file = file.path, .path = ""});
      note_unknown_requirements(manifest, Purpose::build, {"this file is too large to be read", "", file.path});
    }
    const std::shared_ptr<const References> sources = tree.parsed(file, search_file);
    const auto whole = std::ranges::find(*sources, ".", &Reference::target);
    if (whole == sources->end()) continue;
    std::string context = docker_context(tree, file.path);
    if (context != manifest.directory)
      add_whole_folder(manifest, {.name = "", .file = file.path, .place = whole->place, .path = std::move(context)});
  }
}

}  // namespace

std::string docker_context(const Tree& tree, const std::string& dockerfile) {
  if (std::optional<std::string> context = composed_context(tree, dockerfile)) return std::move(*context);
  const std::string_view own = parent_directory(dockerfile);
  std::string_view context = own;
  bool copies_all = false;
  for (const Reference& source : *tree.parsed(dockerfile, search_file)) {
    copies_all |= source.target == ".";
    for (std::string_view folder = own;; folder = parent_directory(folder)) {
      const std::optional<std::string> path = local_path(folder, before_wildcard(source.target));
      const bool is_there = path && is_in_tree(tree, *path);
      if (is_there && folder.size() < context.size()) context = folder;
      if (is_there || folder.empty()) break;
    }
  }
  // Nobody copies a folder that holds only Dockerfiles.
  const auto has_content = [&](std::string_view folder) {
    return std::ranges::any_of(tree.below(folder), [](const ListedFile& file) {
      const std::string name = lowercase(file_name(file.path));
      return !is_dockerfile(file.path) && !name.ends_with("ignore") && !name.starts_with("readme");
    });
  };
  while (copies_all && !context.empty() && (!has_content(context) || file_name(context) == "docker"))
    context = parent_directory(context);
  return std::string(context);
}

Ecosystem docker_ecosystem() {
  return {.name = "docker",
          .wants_as_fallback =
              [](const Tree& /*tree*/, std::string_view path) {
                return file_name(path) == "Dockerfile" || file_name(path) == "Containerfile";
              },
          .read = read_dockerfiles,
          .yields_to_outer_package = true,
          .resolves_names = false,
          .names_all_inputs = true,
          .searches = is_dockerfile,
          .references = docker_references,
          .has_test_folders = false,
          .commands = docker_commands};
}

}  // namespace ciplan::ecosystems
