// Text for a person at a terminal. Whatever is added to a page is made printable there.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

struct Screen {
  size_t width = 80;
  bool colour = false;
  bool in_full = false;  // No list is cut short.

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

  std::string take() { return std::move(out_); }

 private:
  [[nodiscard]] std::string painted(std::string_view text, Tone tone) const;
  [[nodiscard]] std::vector<std::string> wrapped(std::string_view text, size_t indent) const;

  Screen screen_;
  std::string out_;
};

// The columns that the text takes once it is printable.
size_t screen_width(std::string_view text);

// The width of each column of a table.
std::vector<size_t> column_widths(const TextPage::Rows& rows);

// Keeps the end, where a path has its name: ".../src/main.c".
std::string cut_front(std::string_view text, size_t width);

// Keeps both ends, where names differ.
std::string cut_middle(std::string_view text, size_t width);

}  // namespace ciplan
