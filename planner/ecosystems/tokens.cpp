#include "ecosystems/tokens.h"

#include <algorithm>
#include <array>
#include <string>

namespace ciplan::ecosystems {
namespace {

bool is_word_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_';
}

// Of the string that starts here, without its closing quotes.
size_t string_length(std::string_view rest, const Quotes& quotes) {
  size_t length = quotes.opening;
  while (length < rest.size() &&
         (rest[length] != quotes.closing[0] || !rest.substr(length).starts_with(quotes.closing)))
    length += quotes.escapes && rest[length] == '\\' ? 2U : 1U;
  return length;
}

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

Quotes line_quotes_at(std::string_view rest) {
  if (rest[0] != '"' && rest[0] != '\'') return {};
  for (size_t at = 1; at < rest.size() && rest[at] != '\n'; at += rest[at] == '\\' ? 2U : 1U) {
    if (rest[at] == rest[0]) return plain_quotes_at(rest);
  }
  return {};
}

std::vector<Token> tokenize(std::string_view text, const Syntax& syntax) {
  std::array<bool, 256> starts_string = {};
  for (const char byte : syntax.string_starts) starts_string.at(static_cast<uint8_t>(byte)) = true;
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 4);
  for (size_t at = 0, length = 0; at < text.size(); at += length) {
    const char byte = text[at];
    length = 1;
    if (byte == ' ' || byte == '\t' || (byte == '\n' && !syntax.keeps_line_feeds)) continue;
    const std::string_view rest = text.substr(at);
    if (const size_t comment = byte == '/' || byte == syntax.line_comment[0] ? comment_length(rest, syntax) : 0) {
      length = comment;
      continue;
    }
    if (starts_string.at(static_cast<uint8_t>(byte))) {
      if (const Quotes quotes = syntax.quotes_at(rest); quotes.opening != 0) {
        length = string_length(rest, quotes);
        tokens.push_back({Token::Kind::string, rest.substr(quotes.opening, length - quotes.opening), at});
        length += quotes.closing.size();
        continue;
      }
    }
    if (is_word_byte(byte)) {
      while (length < rest.size() && is_word_byte(rest[length])) ++length;
      tokens.push_back({Token::Kind::word, rest.substr(0, length), at});
    } else if (byte == '\\' && rest.starts_with("\\\n")) {
      length = 2;
    } else {
      tokens.push_back({Token::Kind::mark, rest.substr(0, 1), at});
    }
  }
  return tokens;
}

}  // namespace ciplan::ecosystems
