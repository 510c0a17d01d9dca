#include <algorithm>

#include "ecosystems/mentions.h"
#include "ecosystems/npm/npm.h"
#include "ecosystems/tokens.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Quotes script_quotes_at(std::string_view rest) { return rest[0] == '`' ? Quotes{1, "`"} : line_quotes_at(rest); }

// `from "a"`, `import "a"`, `import("a")`, `require("a")`, `require.resolve("a")` or `vi.mock("a")`.
bool is_imported(const std::vector<Token>& tokens, size_t string) {
  const bool is_called = string > 1 && tokens[string - 1].is("(");
  const Token& word = tokens[string - (is_called ? 2 : 1)];
  if (!is_called) return word.is("import") || word.is("from");
  if (string + 1 < tokens.size() && tokens[string + 1].is("+")) return false;
  const bool is_resolved =
      word.is("resolve") && string > 3 && (tokens[string - 4].is("require") || tokens[string - 4].is("meta"));
  return is_resolved || word.is("import") || word.is("require") || word.is("mock") || word.is("importActual") ||
         word.is("requireActual");
}

void add_reference_comments(const SourceFile& file, References& references) {
  constexpr std::string_view directive = "/// <reference path";
  for (size_t at = file.text.find(directive); at != std::string::npos; at = file.text.find(directive, at + 1)) {
    const std::string_view rest = std::string_view(file.text).substr(at + directive.size());
    add_paths_in_words(rest.substr(0, rest.find_first_of(">\n")), at, Wording::code, Reference::Start::file,
                       references);
  }
}

// A stylesheet names a package as code does, and a file with or without ./
void add_style_imports(const SourceFile& file, References& references) {
  const std::vector<Token> tokens = tokenize(file.text, {.quotes_at = line_quotes_at, .line_comment = "// "});
  for (size_t at = 2; at < tokens.size(); ++at) {
    if (!tokens[at].is_string() || !tokens[at - 2].is("@") || is_relative_path(tokens[at].text)) continue;
    const std::string_view name = tokens[at].text.substr(tokens[at].text.starts_with('~') ? 1 : 0);
    references.push_back({Reference::Kind::name, std::string(name), tokens[at].offset});
  }
  add_paths_in_words(file.text, 0, Wording::prose, Reference::Start::file, references);
}

bool is_stylesheet(std::string_view path) {
  return path.ends_with(".css") || path.ends_with(".scss") || path.ends_with(".sass") || path.ends_with(".less");
}

}  // namespace

bool npm_searches(std::string_view path) {
  const auto ends_it = [&](std::string_view suffix) { return path.ends_with(suffix); };
  return std::ranges::any_of(script_suffixes, ends_it) || ends_it(".mdx") || is_stylesheet(path) || is_tsconfig(path);
}

References npm_references(const SourceFile& file) {
  if (is_tsconfig(file.name)) return tsconfig_references(file);
  References references;
  if (is_stylesheet(file.name)) {
    add_style_imports(file, references);
    return references;
  }
  // In MDX, all but the imports at the start of a line is prose, with samples of code that is not run.
  const bool is_page = file.name.ends_with(".mdx");
  bool in_sample = false;
  std::string imports;
  for (const std::string_view line : is_page ? split(file.text, '\n') : std::vector<std::string_view>()) {
    if (trim(line).starts_with("```")) in_sample = !in_sample;
    const bool is_import = !in_sample && (line.starts_with("import ") || line.starts_with("} from "));
    imports += concat(is_import ? std::string(line) : std::string(line.size(), ' '), '\n');
  }
  const std::vector<Token> tokens = tokenize(is_page ? imports : file.text, {script_quotes_at});
  std::vector<bool> is_taken(tokens.size());
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (!tokens[at].is_string() || !is_imported(tokens, at)) continue;
    const std::string_view text = tokens[at].text;
    const bool is_path = is_relative_path(text);
    is_taken[at] = !is_path || text.find("${") == std::string_view::npos;
    if (!is_taken[at]) continue;
    references.push_back({is_path ? Reference::Kind::code : Reference::Kind::name,
                          std::string(text.substr(0, text.find('?'))), tokens[at].offset});
  }
  if (is_page) {
    add_paths_in_words(file.text, 0, Wording::prose, Reference::Start::file, references);
  } else {
    add_paths_in_code(file, tokens, std::move(is_taken), references);
    add_reference_comments(file, references);
  }
  return references;
}

}  // namespace ciplan::ecosystems
