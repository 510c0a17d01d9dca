#include "ecosystems/cargo/cargo.h"
#include "ecosystems/tokens.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

Quotes rust_quotes_at(std::string_view rest) {
  if (rest[0] == 'r' || rest.starts_with("br")) {
    const size_t letters = rest.find('r') + 1;
    const size_t quote = rest.find_first_not_of('#', letters);
    if (quote < rest.size() && rest[quote] == '"') return {quote + 1, '"' + std::string(quote - letters, '#'), false};
  }
  const bool is_lifetime = rest[0] == '\'' && (rest.size() <= 2 || (rest[1] != '\\' && rest[2] != '\''));
  return is_lifetime ? Quotes{} : plain_quotes_at(rest);
}

}  // namespace

std::vector<Reference> rust_references(const SourceTree& tree, const SourceFile& file, const Manifest& manifest) {
  std::vector<Reference> references;
  const auto holds = [&](std::string_view text) { return file.text.find(text) != std::string::npos; };
  if (!holds("include") && !holds("path") && !holds("../")) return references;
  const auto add = [&](std::string_view directory, std::string_view written, size_t offset) {
    const std::optional<std::string> path = local_path(directory, written);
    if (path && tree.has(*path)) references.push_back({Reference::Kind::embedded, *path, offset});
  };
  const std::vector<Token> tokens = tokenize(file.text, {rust_quotes_at});
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    add_if_path(tokens[at], references);
    const size_t offset = tokens[at].offset;
    if (at > 0 && tokens[at - 1].is("[") && tokens[at].is("path") && tokens[at + 2].is_string()) {
      add(parent_directory(file.name), tokens[at + 2].text, offset);
      at += 2;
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
        directory = manifest.directory;
        written = ".";
      } else {
        written += tokens[at].text == "CARGO_PKG_README" ? "README.md" : tokens[at].text;
      }
    }
    --at;
    add(directory, written, offset);
  }
  return references;
}

}  // namespace ciplan::ecosystems
