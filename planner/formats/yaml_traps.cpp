#include "formats/yaml_traps.h"

#include <algorithm>
#include <array>

#include "formats/limits.h"
#include "formats/source_text.h"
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

Place place_at(std::string_view text, size_t offset) { return LineCounter(text).place_of(offset); }

std::string_view rest_of_line(const SourceFile& file, Place place) {
  const std::string_view line = file.line(place.line);
  return line.substr(std::min<size_t>(std::max(place.column, 1U) - 1, line.size()));
}

}  // namespace

std::optional<Problem> check_before_parsing(const SourceFile& file) {
  const std::string_view text = file.text;
  if (text.size() > limits::file_bytes) {
    return problem_at(file, {}, concat("the file is larger than the limit of ", limits::file_bytes >> 20U, " MiB"));
  }
  size_t depth = 0;
  size_t separators = 0;
  const bool is_wide = is_wide_text(text);
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (!is_watched[byte]) continue;
    if (byte == 0 && !is_wide) {
      return problem_at(file, place_at(text, at), "the file holds a NUL byte", "save it as plain UTF-8 text");
    }
    const bool is_byte_order_mark = at == 0 && (byte >= 0xfe || text.starts_with("\xef\xbb\xbf"));
    if (!is_wide && (byte < ' ' || is_byte_order_mark)) {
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

bool has_unclosed_quote(std::string_view source) {
  if (!source.starts_with('"') && !source.starts_with('\'')) return false;
  for (size_t at = 1; at < source.size(); ++at) {
    const bool escape = source[0] == '"' ? source[at] == '\\' : source.substr(at).starts_with("''");
    if (!escape && source[at] == source[0]) return false;
    if (escape) ++at;
  }
  return true;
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
  return problem_at(file, {place.line, static_cast<uint32_t>(before.find('\t') + 1)}, "a tab is used for indentation",
                    "indent with spaces");
}

Problem too_deep(const SourceFile& file, Place place) {
  return problem_at(file, place, concat("the nesting passes the limit of ", limits::nesting, " levels"),
                    "look for a bracket that is not closed");
}

Problem explain_unquoted(const SourceFile& file, Place place) {
  const std::string_view rest = skip_anchor(rest_of_line(file, place));
  const std::string_view word = rest.substr(0, rest.find(' '));
  const bool grouped = word.find_first_of("{[") != not_found;
  std::string_view value = grouped ? word : word.substr(0, word.find_first_of(",]}"));
  if (value.ends_with(':')) value.remove_suffix(1);
  return problem_at(file, place, concat("YAML gives a leading ", in_quotes(rest.substr(0, 1)), " a meaning of its own"),
                    concat("quote it: \"", shorten(value, 60), '"'));
}

}  // namespace ciplan
