#include "formats/yaml_traps.h"

#include <algorithm>
#include <array>

#include "formats/limits.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t not_found = std::string_view::npos;

// The bytes that `check_before_parsing` looks at.
constexpr std::array<bool, 256> is_watched = [] {
  std::array<bool, 256> table = {};
  for (size_t byte = 0; byte < ' '; ++byte) table[byte] = byte != '\n' && byte != '\t';
  for (const char byte : std::string_view("[]{},:<\xef\xfe\xff")) table[static_cast<uint8_t>(byte)] = true;
  return table;
}();

Place place_at(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return {static_cast<uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<uint32_t>(offset - (before.rfind('\n') + 1) + 1)};
}

std::string_view rest_of_line(const SourceFile& file, Place place) {
  const std::string_view line = file.line(place.line);
  return line.substr(std::min<size_t>(std::max(place.column, 1U) - 1, line.size()));
}

bool is_quote(char character) { return character == '"' || character == '\''; }

size_t closing_quote(std::string_view source) {
  for (size_t at = 1; at < source.size(); ++at) {
    const bool escape = source[0] == '"' ? source[at] == '\\' : source.substr(at).starts_with("''");
    if (escape) {
      ++at;
    } else if (source[at] == source[0]) {
      return at;
    }
  }
  return not_found;
}

// Where on this line a value starts that YAML takes for syntax: `*.md`, `@scope/x`, `{a,b}/c`, or a quote
// that the line does not close.
size_t find_unquoted(std::string_view line) {
  bool at_start = true;
  for (size_t at = 0; at < line.size(); ++at) {
    const char character = line[at];
    if (character == '#' && (at == 0 || line[at - 1] == ' ')) break;
    if (character == ' ') continue;
    if (at_start && is_quote(character)) {
      const size_t length = closing_quote(line.substr(at));
      if (length == not_found) return at;
      at += length;
    } else if (at_start && std::string_view("*@!`%").find(character) != not_found) {
      return at;
    } else if (at_start && (character == '{' || character == '[')) {
      const size_t close = line.find(character == '{' ? '}' : ']', at);
      if (close != not_found && close + 1 < line.size() &&
          std::string_view(" ,]}:").find(line[close + 1]) == not_found) {
        return at;
      }
    }
    const bool before_blank = at + 1 == line.size() || line[at + 1] == ' ';
    at_start = character == '[' || character == '{' || character == ',' ||
               (before_blank && (character == ':' || (at_start && character == '-')));
  }
  return not_found;
}

Problem tab_problem(const SourceFile& file, uint32_t line) {
  const auto column = static_cast<uint32_t>(file.line(line).find('\t') + 1);
  return problem_at(file, {line, column}, "a tab is used for indentation", "indent with spaces");
}

bool is_indented_by_tab(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t")).find('\t') != not_found && !trim(line).empty();
}

}  // namespace

std::optional<Problem> check_before_parsing(const SourceFile& file) {
  const std::string_view text = file.text;
  if (text.size() > limits::file_bytes) {
    return problem_at(file, {}, concat("the file is larger than the limit of ", limits::file_bytes >> 20U, " MiB"));
  }
  size_t depth = 0;
  size_t separators = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (!is_watched[byte]) continue;
    if (byte < ' ' || (at == 0 && (byte >= 0xfe || text.starts_with("\xef\xbb\xbf")))) {
      return problem_at(file, place_at(text, at), "the file holds a control character", "save it as plain UTF-8 text");
    }
    // The scanner reads a whole flow collection ahead of the first event, so it is bounded here. The
    // count is rough, since brackets may be quoted; hence the margin.
    if (byte == ']' || byte == '}') depth -= depth > 0 ? 1 : 0;
    if ((byte == '[' || byte == '{') && ++depth > 64 * limits::nesting) return too_deep(file, place_at(text, at));
    if ((byte == ',' || byte == ':' || byte == '[' || byte == '{') && ++separators > limits::values) {
      return problem_at(file, place_at(text, at), concat("the file passes the limit of ", limits::values, " values"));
    }
    if (byte == '<' && (at == 0 || text[at - 1] == '\n') && text.substr(at).starts_with("<<<<<<< ")) {
      return problem_at(file, place_at(text, at), "the file holds a merge conflict", "resolve it");
    }
  }
  return std::nullopt;
}

QuoteEnd find_quote_end(std::string_view source) {
  if (source.empty() || !is_quote(source[0])) return QuoteEnd::on_same_line;
  const size_t end = closing_quote(source);
  if (end == not_found) return QuoteEnd::never;
  return source.substr(0, end).find('\n') == not_found ? QuoteEnd::on_same_line : QuoteEnd::on_later_line;
}

std::string_view skip_anchor(std::string_view source) {
  for (int property = 0; property < 2 && (source.starts_with('&') || source.starts_with("!!str ")); ++property) {
    source.remove_prefix(std::min(source.size(), source.find_first_not_of(" \t\n", source.find_first_of(" \t\n"))));
  }
  return source;
}

bool is_empty_document(std::string_view source) {
  if (!source.starts_with("---") && !source.starts_with("...")) return false;
  return std::ranges::all_of(split(source.substr(3), '\n'),
                             [](std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); });
}

std::string_view null_spelling(std::string_view source, bool is_key) {
  const std::string_view word = source.substr(0, source.substr(0, 5).find_first_of(" \t\n,]}:"));
  if (word != "~" && word != "null" && word != "Null" && word != "NULL") return {};
  return source.substr(word.size()).starts_with(':') == is_key ? word : "";
}

bool has_typographic_start(std::string_view text) {
  constexpr std::array<std::string_view, 7> marks = {"\u201c", "\u201d", "\u201e", "\u2018",
                                                     "\u00a0", "\u200b", "\ufeff"};
  if (text.empty() || static_cast<uint8_t>(text.front() | text.back()) < 0x80) return false;
  return std::ranges::any_of(marks,
                             [&](std::string_view mark) { return text.starts_with(mark) || text.ends_with(mark); });
}

std::optional<Problem> tab_before(const SourceFile& file, size_t offset, Place place) {
  const size_t length = std::min<size_t>(place.column - 1, offset);
  const std::string_view before =
      std::string_view(file.text).substr(std::min(offset - length, file.text.size()), length);
  if (before.substr(0, before.find_first_not_of(" \t")).find('\t') == not_found) return std::nullopt;
  return tab_problem(file, place.line);
}

Problem too_deep(const SourceFile& file, Place place) {
  return problem_at(file, place, concat("the nesting passes the limit of ", limits::nesting, " levels"),
                    "look for a bracket that is not closed");
}

Problem unclosed_quote(const SourceFile& file, Place place) {
  return problem_at(file, place, "this quote is not closed", "close it on the same line");
}

Problem explain_typography(const SourceFile& file, Place place) {
  return problem_at(file, place, "this text starts or ends with a curly quote or an invisible space",
                    "retype it with straight quotes and ordinary spaces");
}

Problem explain_unquoted(const SourceFile& file, Place place) {
  const std::string_view rest = skip_anchor(rest_of_line(file, place));
  if (rest.starts_with("```")) return problem_at(file, place, "this is a Markdown code fence", "remove both fences");
  const std::string_view word = rest.substr(0, rest.find(' '));
  const bool grouped = word.find_first_of("{[") != not_found;
  std::string_view value = grouped ? word : word.substr(0, word.find_first_of(",]}"));
  if (value.ends_with(':')) value.remove_suffix(1);
  return problem_at(file, place, concat("YAML gives a leading ", in_quotes(rest.substr(0, 1)), " a meaning of its own"),
                    concat("quote it: \"", shorten(value, 60), '"'));
}

Problem explain_second_document(const SourceFile& file, Place place) {
  const std::string_view rest = rest_of_line(file, place);
  if (rest.starts_with(',')) return problem_at(file, place, "this ',' is outside any list or mapping", "remove it");
  if (rest.starts_with("---") || file.text.find("\n...") != not_found) {
    return problem_at(file, place, "a second YAML document starts here", "keep everything in one document");
  }
  // With such a space after its colon, the first key is plain text, which is a whole document.
  if (const size_t at = file.text.find(":\u00a0"); at != not_found)
    return explain_typography(file, place_at(file.text, at + 1));
  return problem_at(file, place, "this is not part of what stands above it, and would be dropped",
                    "give all top-level keys the same indentation");
}

Problem explain_syntax_error(const SourceFile& file, Place place, std::string_view library_message) {
  if (library_message.find("EOF in scalar") != not_found || library_message.find("indicator in scalar") != not_found) {
    uint32_t number = 0;
    for (const std::string_view line : split(file.text, '\n')) {
      const size_t column = find_unquoted(line);
      ++number;
      if (column != not_found && is_quote(line[column]))
        return unclosed_quote(file, {number, static_cast<uint32_t>(column + 1)});
    }
  }
  // The scanner often notices a mistake one line late.
  for (const uint32_t line : {place.line, place.line - 1}) {
    if (line == 0) continue;
    if (is_indented_by_tab(file.line(line))) return tab_problem(file, line);
    if (file.line(line).find("\u00a0") != not_found) return explain_typography(file, {line, 1});
  }
  if (library_message.find("escape") != not_found) {
    return problem_at(file, place, "between double quotes, a backslash starts a YAML escape",
                      "use single quotes; separate directories with '/'");
  }
  if (const size_t column = find_unquoted(file.line(place.line));
      column != not_found && !is_quote(file.line(place.line)[column])) {
    Problem problem = explain_unquoted(file, {place.line, static_cast<uint32_t>(column + 1)});
    if (library_message.find("anchor") != not_found) problem.hint += "; or, if it is an alias, define its anchor above";
    return problem;
  }
  const bool in_flow = library_message.find("flow") != not_found;
  return problem_at(file, place, concat("not valid YAML: ", library_message),
                    in_flow ? "close each bracket on or above this line, and quote text that holds any of ,[]{}"
                            : "check the indentation, and quote text that holds ': ' or starts with a sign");
}

}  // namespace ciplan
