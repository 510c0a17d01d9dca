#include "ecosystems/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_word_byte(char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_'; }

// 0 if no comment starts here.
size_t comment_length(std::string_view rest, const Syntax& syntax) {
  if (rest.starts_with(syntax.line_comment)) return std::min(rest.find('\n'), rest.size());
  if (!syntax.has_block_comments || !rest.starts_with("/*")) return 0;
  return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
}

}  // namespace

Quotes plain_quotes_at(std::string_view rest) {
  return rest[0] == '"' || rest[0] == '\'' ? Quotes{1, std::string(1, rest[0])} : Quotes{};
}

std::vector<Token> tokenize(std::string_view text, const Syntax& syntax) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    size_t length = comment_length(rest, syntax);
    if (length != 0) {
      at += length;
      continue;
    }
    if (const Quotes quotes = syntax.quotes_at(rest); quotes.opening != 0) {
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
      if (!trim(rest.substr(0, 1)).empty() || (rest[0] == '\n' && syntax.keeps_line_feeds)) {
        tokens.push_back({Token::Kind::mark, rest.substr(0, 1), at});
      }
    }
    at += length;
  }
  return tokens;
}

}  // namespace ciplan::ecosystems
