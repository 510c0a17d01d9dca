#include "ecosystems/document.h"
#include "ecosystems/go/go.h"
#include "ecosystems/tokens.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Quotes go_quotes_at(std::string_view rest) { return rest[0] == '`' ? Quotes{1, "`", false} : plain_quotes_at(rest); }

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

}  // namespace

std::vector<std::string> go_embeddings(const SourceTree& tree, const SourceFile& file, std::string_view /*root*/) {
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

std::vector<Requirement> go_imports(const SourceFile& file, std::string_view below_root) {
  static const Glob not_compiled("**/{vendor,testdata,[._]*}/**");
  if (not_compiled.matches(below_root)) return {};
  const Purpose purpose = file.name.ends_with("_test.go") ? Purpose::test : Purpose::build;
  std::vector<Requirement> imports;
  // Imports come before every other declaration.
  for (const Token& token : tokenize(file.text, {go_quotes_at})) {
    if (token.is("func") || token.is("type") || token.is("var") || token.is("const")) break;
    if (token.is_string()) {
      imports.push_back({std::string(token.text), purpose, file.name, place_of_offset(file.text, token.offset)});
    }
  }
  return imports;
}

}  // namespace ciplan::ecosystems
