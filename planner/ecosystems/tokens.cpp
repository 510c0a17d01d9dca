#include "ecosystems/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "support/text.h"

namespace ciplan::manifests {
namespace {

bool is_word_byte(char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_'; }

struct Quotes {
  size_t opening = 0;  // Its length; 0 if no string starts here.
  std::string closing = {};
  bool escapes = true;
};

Quotes quotes_at(std::string_view rest, Language language) {
  if (language == Language::python && (rest.starts_with(R"(""")") || rest.starts_with("'''"))) {
    return {3, std::string(rest.substr(0, 3))};
  }
  if (language == Language::go && rest[0] == '`') return {1, "`", false};
  if (language == Language::rust && (rest[0] == 'r' || rest.starts_with("br"))) {
    const size_t letters = rest.find('r') + 1;
    const size_t quote = rest.find_first_not_of('#', letters);
    if (quote < rest.size() && rest[quote] == '"') return {quote + 1, '"' + std::string(quote - letters, '#'), false};
  }
  // In Rust a lone apostrophe starts a lifetime.
  const bool character = language != Language::rust || (rest.size() > 2 && (rest[1] == '\\' || rest[2] == '\''));
  if (rest[0] == '"' || (rest[0] == '\'' && character)) return {1, std::string(1, rest[0])};
  return {};
}

// 0 if no comment starts here.
size_t comment_length(std::string_view rest, Language language) {
  if (rest.starts_with(language == Language::python ? "#" : "//")) return std::min(rest.find('\n'), rest.size());
  if (language == Language::python || !rest.starts_with("/*")) return 0;
  return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, Language language) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    size_t length = comment_length(rest, language);
    if (length != 0) {
      at += length;
      continue;
    }
    if (const Quotes quotes = quotes_at(rest, language); quotes.opening != 0) {
      length = quotes.opening;
      while (length < rest.size() && !rest.substr(length).starts_with(quotes.closing)) {
        length += quotes.escapes && rest[length] == '\\' ? 2U : 1U;
      }
      tokens.push_back({Token::Kind::string, rest.substr(quotes.opening, length - quotes.opening), at});
      length += quotes.closing.size();
    } else if (is_word_byte(rest[0])) {
      while (length < rest.size() && is_word_byte(rest[length])) ++length;
      tokens.push_back({Token::Kind::word, rest.substr(0, length), at});
    } else if (rest.starts_with("\\\n")) {
      length = 2;
    } else {
      length = 1;
      if (!trim(rest.substr(0, 1)).empty() || (rest[0] == '\n' && language == Language::python)) {
        tokens.push_back({Token::Kind::mark, rest.substr(0, 1), at});
      }
    }
    at += length;
  }
  return tokens;
}

}  // namespace ciplan::manifests
