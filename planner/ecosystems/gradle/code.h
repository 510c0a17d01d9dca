// A file of Groovy, Kotlin or Java, as tokens with their brackets matched.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/tokens.h"
#include "formats/source_text.h"

namespace ciplan::ecosystems::gradle {

inline bool is_script(std::string_view path) { return path.ends_with(".gradle") || path.ends_with(".gradle.kts"); }

// A string, with `*` for each part that the file computes.
struct Text {
  std::string value;
  bool is_from_root = false;  // It started with the directory of the root project, which is left out.
};

class Code {
 public:
  // The file must outlive it. Throws an Error if it is too large, or if its brackets do not match.
  explicit Code(const SourceFile& file);

  // The code in a `${...}` of one of the other's strings.
  Code(const Code& outer, std::string_view part);

  // The mark "\n" ends a statement. Past either end is a mark without text.
  [[nodiscard]] size_t size() const { return tokens_.size(); }
  const Token& operator[](size_t at) const;
  [[nodiscard]] bool is_one_of(size_t at, std::initializer_list<std::string_view> words) const;

  // The token after this one, or after all that it opens.
  [[nodiscard]] size_t after(size_t at) const { return at < size() ? closers_[at] + 1 : at + 1; }

  // The token that ends the statement, or the list, that this one is in.
  [[nodiscard]] size_t end_of_statement(size_t at) const;

  // Whether `=` follows, and not `==`.
  [[nodiscard]] bool is_assigned(size_t at) const;

  // Of a string, or of a variable that is only ever given one. A `+` after it adds a `*`.
  [[nodiscard]] std::optional<Text> text_at(size_t at) const;

  // The code in each `${...}` of a string.
  [[nodiscard]] std::vector<std::string_view> parts_computed_in(size_t at) const;

  [[nodiscard]] Place place_of(size_t at) const;

 private:
  void read(std::string_view text);
  void add(Token token, std::vector<size_t>& open);
  void find_constants();
  [[nodiscard]] bool interpolates(size_t at) const;
  [[noreturn]] void reject(size_t at, std::string message) const;

  const SourceFile& file_;
  const Code& whole_;  // Itself, unless it is a part.
  std::vector<Token> tokens_;
  std::vector<size_t> closers_;       // By token: itself, or the bracket that closes it.
  std::optional<LineCounter> lines_;  // Only of the whole.
  std::map<std::string_view, std::optional<std::string_view>> constants_;
};

}  // namespace ciplan::ecosystems::gradle
