// Just enough of a lexer to find names and string literals in source code, without running it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan::ecosystems {

struct Quotes {
  size_t opening = 0;  // Its length; 0 if no string starts here.
  std::string closing = {};
  bool escapes = true;
};

struct Syntax {
  Quotes (*quotes_at)(std::string_view rest);
  std::string_view line_comment = "//";
  bool has_block_comments = true;
  bool keeps_line_feeds = false;            // As marks.
  std::string_view string_starts = "\"'`";  // The bytes at which `quotes_at` is asked.
};

// A string between ' or ".
Quotes plain_quotes_at(std::string_view rest);

// The same, if its line closes it. Any other quote is text, as in JSX or in a regular expression.
Quotes line_quotes_at(std::string_view rest);

struct Token {
  enum class Kind : uint8_t { word, string, mark };

  Kind kind;
  std::string_view text;  // Of a string: what is between the quotes, escapes and all.
  size_t offset;

  [[nodiscard]] bool is(std::string_view word_or_mark) const { return kind != Kind::string && text == word_or_mark; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool opens() const { return is_mark_of("([{"); }
  [[nodiscard]] bool closes() const { return is_mark_of(")]}"); }

 private:
  [[nodiscard]] bool is_mark_of(std::string_view three) const {
    return kind == Kind::mark && !text.empty() && (text[0] == three[0] || text[0] == three[1] || text[0] == three[2]);
  }
};

// Comments and blanks are dropped. The tokens point into the text.
std::vector<Token> tokenize(std::string_view text, const Syntax& syntax);

}  // namespace ciplan::ecosystems
