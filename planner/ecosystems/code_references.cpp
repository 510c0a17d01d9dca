#include "ecosystems/code_references.h"

#include "ecosystems/document.h"
#include "ecosystems/tokens.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::manifests {
namespace {

std::vector<std::string> rust_inclusions(const SourceTree& tree, const SourceFile& file, std::string_view root) {
  std::vector<std::string> paths;
  if (file.text.find("include") == std::string::npos && file.text.find("#[path") == std::string::npos) return paths;
  const auto add = [&](std::string_view directory, std::string_view written) {
    const std::optional<std::string> path = local_path(directory, written);
    if (path && tree.has(*path)) paths.push_back(*path);
  };
  const std::vector<Token> tokens = tokenize(file.text, Language::rust);
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (at > 0 && tokens[at - 1].is("[") && tokens[at].is("path") && tokens[at + 2].is_string()) {
      add(parent_directory(file.name), tokens[at + 2].text);
    }
    const bool includes = tokens[at].is("include") || tokens[at].is("include_str") || tokens[at].is("include_bytes");
    if (!includes || !tokens[at + 1].is("!") || !tokens[at + 2].opens()) continue;
    std::string written;
    std::string_view directory = parent_directory(file.name);
    at += 3;
    for (size_t depth = 1; at < tokens.size() && depth != 0; ++at) {
      if (tokens[at].opens()) ++depth;
      if (tokens[at].closes()) --depth;
      if (!tokens[at].is_string()) continue;
      if (tokens[at].text == "CARGO_MANIFEST_DIR") {
        directory = root;
        written = ".";
      } else {
        written += tokens[at].text == "CARGO_PKG_README" ? "README.md" : tokens[at].text;
      }
    }
    --at;
    add(directory, written);
  }
  return paths;
}

void add_go_embedding(const SourceTree& tree, std::string_view directory, std::string_view pattern,
                      std::vector<std::string>& paths) {
  if (pattern.starts_with("all:")) pattern.remove_prefix(4);
  GlobList embedded;
  try {
    const std::string whole = join_path(escape_glob(directory), pattern);
    embedded.included = {Glob(whole), Glob(whole + "/")};
  } catch (const Error&) {
    embedded.add("**");  // Go's patterns are not quite ours: in doubt, take the whole directory.
  }
  for (const std::string& path : tree.below(directory)) {
    if (embedded.matches(path)) paths.push_back(path);
  }
}

std::vector<std::string> go_embeddings(const SourceTree& tree, const SourceFile& file) {
  constexpr std::string_view directive = "//go:embed";
  std::vector<std::string> paths;
  if (file.text.find(directive) == std::string::npos) return paths;
  for (std::string_view line : split(file.text, '\n')) {
    if (!trim(line).starts_with(directive)) continue;
    for (line = trim(trim(line).substr(directive.size())); !line.empty();) {
      const bool quoted = line[0] == '"' || line[0] == '`';
      const size_t end = std::min(quoted ? line.find(line[0], 1) : line.find_first_of(" \t"), line.size());
      add_go_embedding(tree, parent_directory(file.name), line.substr(0, end).substr(quoted ? 1 : 0), paths);
      line = trim(line.substr(std::min(end + 1, line.size())));
    }
  }
  return paths;
}

}  // namespace

std::vector<Requirement> go_imports(const SourceFile& file) {
  const Need need = file.name.ends_with("_test.go") ? Need::test : Need::build;
  std::vector<Requirement> imports;
  // Imports come before every other declaration.
  for (const Token& token : tokenize(file.text, Language::go)) {
    if (token.is("func") || token.is("type") || token.is("var") || token.is("const")) break;
    if (token.is_string()) {
      imports.push_back({std::string(token.text), need, file.name, place_of_offset(file.text, token.offset)});
    }
  }
  return imports;
}

std::vector<std::string> embedded_files(const SourceTree& tree, const SourceFile& file, std::string_view root) {
  return file.name.ends_with(".go") ? go_embeddings(tree, file) : rust_inclusions(tree, file, root);
}

}  // namespace ciplan::manifests
