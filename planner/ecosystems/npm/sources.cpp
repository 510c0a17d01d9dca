#include "ecosystems/document.h"
#include "ecosystems/npm/npm.h"
#include "ecosystems/tokens.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// A quote that its line does not close is text in JSX or in a regular expression.
Quotes script_quotes_at(std::string_view rest) {
  if (rest[0] == '`') return {1, "`"};
  const Quotes quotes = plain_quotes_at(rest);
  if (quotes.opening == 0) return {};
  for (size_t at = 1; at < rest.size() && rest[at] != '\n'; at += rest[at] == '\\' ? 2U : 1U) {
    if (rest[at] == rest[0]) return {1, quotes.closing};
  }
  return {};
}

std::vector<SourceFile> read_tsconfigs(const SourceTree& tree, std::string_view directory,
                                       std::vector<Problem>& unread) {
  std::vector<SourceFile> files;
  for (const std::string_view name : {"tsconfig.", "jsconfig."}) {
    for (const std::string& path : tree.starting_with(join_path(directory, name))) {
      if (!path.ends_with(".json") || parent_directory(path) != directory) continue;
      try {
        files.push_back(tree.read(path));
      } catch (const Error& error) {
        unread.push_back(error.problems().front());
      }
    }
  }
  return files;
}

// Calls `visit` with each string that is a value, its key, and the key of the table that holds that key. A tsconfig
// may have comments and trailing commas, so it is no JSON.
template <class Visit>
void for_tsconfig_strings(const SourceFile& file, const Visit& visit) {
  const std::vector<Token> tokens = tokenize(file.text, {script_quotes_at});
  std::vector<std::string_view> keys = {"", ""};
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is("{")) keys.emplace_back();
    if (tokens[at].is("}") && keys.size() > 2) keys.pop_back();
    if (!tokens[at].is_string()) continue;
    if (tokens[at + 1].is(":")) {
      keys.back() = tokens[at].text;
    } else {
      visit(tokens[at], keys.back(), keys[keys.size() - 2]);
    }
  }
}

// Where the targets of `paths` start.
std::string tsconfig_base(const SourceFile& file) {
  std::string base(parent_directory(file.name));
  for_tsconfig_strings(file, [&](const Token& value, std::string_view key, std::string_view /*table*/) {
    if (key == "baseUrl") base = local_path(base, value.text).value_or(base);
  });
  return base;
}

}  // namespace

void add_tsconfig_paths(const SourceTree& tree, Manifest& manifest) {
  std::vector<Problem> unread;
  const std::vector<SourceFile> files = read_tsconfigs(tree, manifest.directory, unread);
  for (Problem& problem : unread) add_doubt(manifest, Purpose::build, std::move(problem));
  for (const SourceFile& file : files) {
    const std::string base = tsconfig_base(file);
    for_tsconfig_strings(file, [&](const Token& value, std::string_view key, std::string_view table) {
      const bool is_code = table == "paths" || table == "references" || key == "include" || key == "files";
      if (!is_code && key != "extends" && key != "typeRoots" && key != "types") return;
      const std::string_view start = table == "paths" ? base : manifest.directory;
      const std::string written =
          key == "extends" && !value.text.ends_with(".json") ? concat(value.text, ".json") : std::string(value.text);
      const std::optional<std::string> folder = local_path(start, before_wildcard(written));
      if (key == "include" && folder && *folder != manifest.directory && is_within(manifest.directory, *folder) &&
          written.find("*/") != std::string::npos) {
        add_doubt(manifest, Purpose::build,
                  problem_at(file, place_of_offset(file.text, value.offset),
                             concat(in_quotes(written), " can take in any package")));
      }
      add_outside_path(manifest, start, written,
                       {.name = "",
                        .file = file.name,
                        .place = place_of_offset(file.text, value.offset),
                        .form = is_code ? Requirement::Form::code : Requirement::Form::files});
    });
  }
}

ImportNames npm_import_names(const SourceTree& tree, const Manifest& manifest) {
  ImportNames names = {{manifest.name, manifest.directory}};
  if (!manifest.workspace) return names;
  // Members take these aliases by extending the root's settings.
  std::vector<Problem> unread;  // The compiler could take no alias from them either.
  for (const SourceFile& file : read_tsconfigs(tree, manifest.directory, unread)) {
    const std::string base = tsconfig_base(file);
    for_tsconfig_strings(file, [&](const Token& value, std::string_view key, std::string_view table) {
      const std::optional<std::string> path = local_path(base, before_wildcard(value.text));
      if (table == "paths" && path) names.emplace_back(before_wildcard(key), *path);
    });
  }
  return names;
}

std::vector<Reference> script_references(const SourceTree& /*tree*/, const SourceFile& file,
                                         const Manifest& /*manifest*/) {
  const std::vector<Token> tokens = tokenize(file.text, {script_quotes_at});
  std::vector<Reference> references;
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (!tokens[at].is_string()) continue;
    const std::string_view text = tokens[at].text;
    const bool is_called = at > 1 && tokens[at - 1].is("(");
    const Token& word = tokens[at - (is_called ? 2 : 1)];
    const bool imports = word.is("import") || (is_called ? word.is("require") : word.is("from"));
    if (imports && !is_relative_path(text)) {
      references.push_back({Reference::Kind::name, std::string(text), tokens[at].offset});
    } else if (!imports) {
      add_if_path(tokens[at], references);
    } else if (const auto path = local_path(parent_directory(file.name), text.substr(0, text.find_first_of("?$")))) {
      references.push_back({Reference::Kind::code, *path, tokens[at].offset});
    }
  }
  return references;
}

}  // namespace ciplan::ecosystems
