#include "report/markdown/markdown.h"

#include "support/text.h"

namespace ciplan {
namespace {

// Characters that are markup only here: at the start of a list's item, or inside a bare link.
bool is_markup_in_place(std::string_view before, std::string_view rest) {
  if (before.empty()) return rest[0] == '-' || rest[0] == '+' || rest[0] == '=';
  if (rest.starts_with(". ") || rest.starts_with(") ")) return is_digits(before);
  return rest.starts_with("://") || (rest[0] == '.' && before.ends_with("www"));
}

}  // namespace

std::string markdown_text(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]|~#$!";
  const std::string line = printable(trim(text));
  std::string out;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = std::string_view(line).substr(at);
    if (rest[0] == '&') {
      out += "&amp;";
    } else if (rest[0] == '<' || rest[0] == '>') {
      out += rest[0] == '<' ? "&lt;" : "&gt;";
    } else {
      if (markup.find(rest[0]) != std::string_view::npos || is_markup_in_place({line.data(), at}, rest)) out += '\\';
      out += rest[0];
    }
  }
  return out;
}

std::string markdown_code(std::string_view text) {
  // Between backticks nothing can be escaped, and renderers disagree about `|` there.
  const bool is_plain = !text.empty() && printable(text) == text && text.find_first_of("`|\\<>[]") == std::string::npos;
  return is_plain ? concat('`', text, '`') : concat("<code>", markdown_text(text), "</code>");
}

}  // namespace ciplan
