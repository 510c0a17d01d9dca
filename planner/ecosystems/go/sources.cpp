#include <algorithm>

#include "ecosystems/go/go.h"
#include "ecosystems/mentions.h"
#include "ecosystems/tokens.h"
#include "formats/source_text.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Quotes go_quotes_at(std::string_view rest) { return rest[0] == '`' ? Quotes{1, "`", false} : plain_quotes_at(rest); }

void add_go_embeddings(std::string_view patterns, size_t offset, References& references) {
  while (!(patterns = trim(patterns)).empty()) {
    const bool quoted = patterns[0] == '"' || patterns[0] == '`';
    const size_t end =
        std::min(quoted ? patterns.find(patterns[0], 1) : patterns.find_first_of(" \t"), patterns.size());
    std::string_view pattern = patterns.substr(0, end).substr(quoted ? 1 : 0);
    if (pattern.starts_with("all:")) pattern.remove_prefix(4);
    const size_t set = pattern.find_first_of("?[");
    references.push_back({Reference::Kind::embedded,
                          set == std::string_view::npos ? std::string(pattern) : concat(pattern.substr(0, set), '*'),
                          offset});
    patterns.remove_prefix(std::min(end + 1, patterns.size()));
  }
}

// The flags and the headers of a file's C part.
void add_cgo_paths(std::string_view line, size_t offset, References& references) {
  if (line.starts_with("//")) line = trim(line.substr(2));
  if (!line.starts_with("#cgo") && !line.starts_with("#include")) return;
  const std::string words = replace_all(replace_all(line, " -I", "   "), " -L", "   ");
  add_paths_in_words(words, offset, Wording::code, Reference::Start::file, references);
}

void add_go_directives(const SourceFile& file, References& references) {
  if (file.text.find("//go:") == std::string::npos && file.text.find("\"C\"") == std::string::npos) return;
  constexpr std::string_view embed = "//go:embed";
  for (std::string_view line : split(file.text, '\n')) {
    line = trim(line);
    const auto offset = static_cast<size_t>(line.data() - file.text.data());
    if (line.starts_with(embed)) add_go_embeddings(line.substr(embed.size()), offset, references);
    if (line.starts_with("//go:generate"))
      add_paths_in_words(line, offset, Wording::code, Reference::Start::file, references);
    add_cgo_paths(line, offset, references);
  }
}

// Imports come before every other declaration, so each string until then is one.
size_t count_header_tokens(const std::vector<Token>& tokens) {
  const auto starts_body = [](const Token& token) {
    return token.is("func") || token.is("type") || token.is("var") || token.is("const");
  };
  return static_cast<size_t>(std::ranges::find_if(tokens, starts_body) - tokens.begin());
}

// Generated files can be huge, so only as much is read as the header takes.
std::vector<Token> go_header_tokens(std::string_view text) {
  for (size_t length = 4096;; length *= 4) {
    std::vector<Token> tokens = tokenize(text.substr(0, length), {go_quotes_at});
    const size_t count = count_header_tokens(tokens);
    // The last token may be cut short.
    if (count + 1 >= tokens.size() && length < text.size()) continue;
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(count), tokens.end());
    return tokens;
  }
}

}  // namespace

bool is_go_source(std::string_view path) { return path.ends_with(".go") && file_name(path).find_first_of("._") != 0; }

GoHeader read_go_header(const SourceFile& file) {
  const std::vector<Token> tokens = go_header_tokens(file.text);
  if (tokens.size() < 2) return {};
  const std::string_view comments = std::string_view(file.text).substr(0, tokens[0].offset);
  GoHeader header = {tokens[1].is("main"), comments.find("//go:build") != std::string_view::npos};
  const LineCounter lines(std::string_view(file.text).substr(0, tokens.back().offset));
  for (const Token& token : tokens) {
    if (token.is_string()) header.imports.push_back({std::string(token.text), lines.place_of(token.offset)});
  }
  return header;
}

References go_references(const SourceFile& file) {
  References references;
  const std::vector<Token> tokens = tokenize(file.text, {go_quotes_at});
  add_paths_in_code(file, tokens, std::vector<bool>(count_header_tokens(tokens), true), references);
  // Tests and tools often change to the root of the module first.
  for (Reference& reference : references) {
    const bool has_folder = reference.target.find('/') != std::string::npos;
    if (has_folder && !reference.target.starts_with("..")) reference.start = Reference::Start::above;
  }
  add_go_directives(file, references);
  return references;
}

}  // namespace ciplan::ecosystems
