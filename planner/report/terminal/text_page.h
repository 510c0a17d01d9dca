// Text for a person at a terminal. Whatever is added to a page is made printable there. No word is ever cut, since any
// part of a name or a path may be what tells it from its neighbours: a narrow screen gets more lines instead.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

struct Screen {
  size_t width = 80;
  bool colour = false;
  bool in_full = false;  // No list is cut short, and a row of a table stays on one line.

  [[nodiscard]] size_t limit(size_t usual) const { return in_full ? SIZE_MAX : usual; }
};

enum class Tone : uint8_t { plain, strong, faint, green, yellow, cyan };

struct Phrase {
  std::string text;
  Tone tone = Tone::plain;
};

class TextPage {
 public:
  using Rows = std::vector<std::vector<Phrase>>;
  static constexpr size_t gap = 2;  // Between columns.

  explicit TextPage(const Screen& screen) : screen_(screen) {}

  [[nodiscard]] const Screen& screen() const { return screen_; }

  // Never at the top, and never two.
  void blank_line();

  // Never wrapped.
  void line(std::string_view text, Tone tone, size_t indent);

  // Wrapped at blanks. A word that is too long stays whole, so that a path can be copied.
  void paragraph(std::string_view text, Tone tone = Tone::plain, size_t indent = 0);

  // The label at `indent`, and the text wrapped beside it from `column` on.
  void item(const Phrase& label, std::string_view text, size_t indent, size_t column);

  // A column is aligned to the right if its letter in `alignment` is 'r'.
  void table(const Rows& rows, std::string_view alignment = {});

  // A table with one more column, which takes the rest of the screen. There is a text for each row, and the first row
  // has the headings. A text is wrapped in that column, or goes below its row if the column is too narrow for it.
  void table_with_texts(Rows rows, const std::vector<std::string>& texts, std::string_view alignment = {});

  // Whether a table of these rows is no wider than the screen.
  [[nodiscard]] bool fits(const Rows& rows) const;

  std::string take() { return std::move(out_); }

 private:
  [[nodiscard]] std::string painted(std::string_view text, Tone tone) const;
  [[nodiscard]] std::vector<std::string> wrapped(std::string_view text, size_t indent) const;
  // Empty if the text does not fit there.
  [[nodiscard]] std::vector<std::string> wrapped_in_column(std::string_view text, size_t column) const;
  void table_row(const std::vector<Phrase>& row, const std::vector<size_t>& widths, std::string_view alignment);

  Screen screen_;
  std::string out_;
};

// The columns that the text takes once it is printable.
size_t screen_width(std::string_view text);

}  // namespace ciplan
