// Just enough of a lexer to find names and string literals in Python, Go and Rust, without running them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ciplan::manifests {

enum class Language : uint8_t { python, go, rust };

struct Token {
  enum class Kind : uint8_t { word, string, mark };

  Kind kind;
  std::string_view text;  // Of a string: what is between the quotes, escapes and all.
  size_t offset;

  [[nodiscard]] bool is(std::string_view word_or_mark) const { return kind != Kind::string && text == word_or_mark; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
};

// Comments and blanks are dropped, but in Python a line feed is a mark. The tokens point into the text.
std::vector<Token> tokenize(std::string_view text, Language language);

}  // namespace ciplan::manifests
