// TypeScript's settings: what they take in, and the aliases that they define.
#include "ecosystems/document.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

struct Tsconfig {
  std::string path;
  std::shared_ptr<const std::vector<JsonString>> strings;
  std::string base;  // Where the targets of `paths` start.
};

std::vector<Tsconfig> read_tsconfigs(const Tree& tree, std::string_view directory, std::vector<Problem>& unread) {
  std::vector<Tsconfig> configs;
  for (const std::string_view name : {"tsconfig.", "jsconfig."}) {
    for (const ListedFile& file : tree.starting_with(join_path(directory, name))) {
      if (!is_tsconfig(file.path) || parent_directory(file.path) != directory) continue;
      try {
        configs.push_back({file.path, tree.parsed(file, json_strings), std::string(directory)});
      } catch (const Error& error) {
        unread.push_back(error.problems().front());
      }
    }
  }
  for (Tsconfig& config : configs) {
    for (const JsonString& string : *config.strings) {
      if (string.key == "baseUrl") config.base = local_path(directory, string.text).value_or(config.base);
    }
  }
  return configs;
}

// Each can be imported by its bare name.
void add_folders_of_base(const Tree& tree, const std::string& base, ImportNames& names) {
  for (std::span<const ListedFile> files = tree.below(base); !files.empty();) {
    const std::string_view below = path_below(files.front().path, base);
    const std::string_view name = below.substr(0, below.find('/'));
    if (name != below) names.emplace_back(name, join_path(base, name));
    files = files.subspan(name == below ? 1 : tree.below(join_path(base, name)).size());
  }
}

}  // namespace

bool is_tsconfig(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig."));
}

void add_tsconfig_paths(const Tree& tree, Manifest& manifest) {
  std::vector<Problem> unread;
  const std::vector<Tsconfig> configs = read_tsconfigs(tree, manifest.directory, unread);
  for (Problem& problem : unread) note_unknown_requirements(manifest, Purpose::build, std::move(problem));
  for (const Tsconfig& config : configs) {
    for (const auto& [text, key, table, place, offset] : *config.strings) {
      const bool is_code = table == "paths" || table == "references" || key == "include" || key == "files";
      if (!is_code && key != "extends" && key != "typeRoots" && key != "types") continue;
      const std::string_view start = table == "paths" ? config.base : manifest.directory;
      const std::string written = key == "extends" && !text.ends_with(".json") ? text + ".json" : text;
      const std::optional<std::string> folder = local_path(start, before_wildcard(written));
      const bool starts_above = folder && *folder != manifest.directory && is_within(manifest.directory, *folder);
      const bool has_wildcard_folder = written.find("*/") != std::string::npos;
      if (key == "include" && starts_above && has_wildcard_folder) {
        note_unknown_requirements(manifest, Purpose::build,
                                  {concat(in_quotes(written), " can take in any package"), "", config.path, place});
      }
      add_outside_path(manifest, start, written,
                       {.name = "",
                        .file = config.path,
                        .place = place,
                        .form = is_code ? Requirement::Form::code : Requirement::Form::files});
    }
  }
}

void add_base_aliases(const Tree& tree, Manifest& root) {
  const std::string path = join_path(root.directory, "tsconfig.base.json");
  if (!tree.has(path)) return;
  const Document config(tree, path);
  const Value& options = config["compilerOptions"];
  const std::string base = local_path(root.directory, options["baseUrl"].text).value_or(root.directory);
  for (const Value& alias : options["paths"].items) {
    for (const Value& target : alias.items) {
      root.inheritable.emplace(concat("alias ", alias.key, ' ', target.text),
                               Requirement{.name = alias.key,
                                           .file = path,
                                           .place = target.place,
                                           .path = local_path(base, before_wildcard(target.text)),
                                           .form = Requirement::Form::code,
                                           .as_written = digest_value(alias)});
    }
  }
}

// What holds for every package that extends the file. The rest is read with the manifest beside it.
References tsconfig_references(const SourceFile& file) {
  References references;
  for (const JsonString& string : json_strings(file)) {
    if (string.key != "extends" && string.key != "types") continue;
    const bool is_path = is_relative_path(string.text);
    references.push_back({is_path ? Reference::Kind::mention : Reference::Kind::name, string.text, string.offset});
  }
  return references;
}

ImportNames npm_import_names(const Tree& tree, const Manifest& manifest) {
  ImportNames names = {{manifest.name, manifest.directory}};
  if (!manifest.workspace) return names;
  // Members take these aliases by extending the root's settings.
  std::vector<Problem> unread;  // The compiler could take no alias from them either.
  for (const Tsconfig& config : read_tsconfigs(tree, manifest.directory, unread)) {
    for (const JsonString& string : *config.strings) {
      if (string.key == "baseUrl") add_folders_of_base(tree, config.base, names);
      if (string.table != "paths") continue;
      if (std::optional<std::string> path = local_path(config.base, string.text))
        names.emplace_back(before_wildcard(string.key), std::move(*path));
    }
  }
  return names;
}

}  // namespace ciplan::ecosystems
