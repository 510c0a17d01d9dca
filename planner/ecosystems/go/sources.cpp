#include "ecosystems/go/go.h"
#include "ecosystems/tokens.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Quotes go_quotes_at(std::string_view rest) { return rest[0] == '`' ? Quotes{1, "`", false} : plain_quotes_at(rest); }

void add_go_embedding(const SourceTree& tree, std::string_view directory, std::string_view pattern, size_t offset,
                      std::vector<Reference>& references) {
  if (pattern.starts_with("all:")) pattern.remove_prefix(4);
  GlobList embedded;
  try {
    const std::string whole = join_path(escape_glob(directory), pattern);
    embedded.included = {Glob(whole), Glob(whole + "/")};
  } catch (const Error&) {
    embedded.add("**");  // Go's patterns are not quite ours: in doubt, take the whole directory.
  }
  for (const std::string& path : tree.below(directory)) {
    if (embedded.matches(path)) references.push_back({Reference::Kind::embedded, path, offset});
  }
}

void add_go_embeddings(const SourceTree& tree, const SourceFile& file, std::vector<Reference>& references) {
  constexpr std::string_view directive = "//go:embed";
  if (file.text.find(directive) == std::string::npos) return;
  for (std::string_view line : split(file.text, '\n')) {
    if (!trim(line).starts_with(directive)) continue;
    const auto offset = static_cast<size_t>(line.data() - file.text.data());
    for (line = trim(trim(line).substr(directive.size())); !line.empty();) {
      const bool quoted = line[0] == '"' || line[0] == '`';
      const size_t end = std::min(quoted ? line.find(line[0], 1) : line.find_first_of(" \t"), line.size());
      add_go_embedding(tree, parent_directory(file.name), line.substr(0, end).substr(quoted ? 1 : 0), offset,
                       references);
      line = trim(line.substr(std::min(end + 1, line.size())));
    }
  }
}

}  // namespace

std::vector<Reference> go_references(const SourceTree& tree, const SourceFile& file, const Manifest& manifest) {
  std::vector<Reference> references;
  add_go_embeddings(tree, file, references);
  static const Glob not_compiled("**/[._]*/**");
  if (not_compiled.matches(path_below(file.name, manifest.directory))) return references;
  bool in_imports = true;  // They come before every other declaration.
  for (const Token& token : tokenize(file.text, {go_quotes_at})) {
    in_imports &= !token.is("func") && !token.is("type") && !token.is("var") && !token.is("const");
    if (in_imports && token.is_string())
      references.push_back({Reference::Kind::name, std::string(token.text), token.offset});
    add_if_path(token, references);
  }
  return references;
}

}  // namespace ciplan::ecosystems
