#include "report/terminal/text_page.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace ciplan {
namespace {

// In a narrower column a sentence would be a tower of single words.
constexpr size_t least_wrapping_width = 20;

// Of each column of a table.
std::vector<size_t> column_widths(const TextPage::Rows& rows) {
  std::vector<size_t> widths;
  for (const std::vector<Phrase>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], screen_width(row[at].text));
  }
  return widths;
}

// Where a further column would start.
size_t end_of_columns(const std::vector<size_t>& widths) {
  size_t end = 0;
  for (const size_t width : widths) end += width + TextPage::gap;
  return end;
}

}  // namespace

size_t screen_width(std::string_view text) {
  const std::string shown = printable(text);
  size_t width = 0;
  for (std::string_view rest = shown; !rest.empty(); rest.remove_prefix(utf8_length(rest)))
    width += character_width(rest.substr(0, utf8_length(rest)));
  return width;
}

bool TextPage::fits(const Rows& rows) const { return end_of_columns(column_widths(rows)) <= screen_.width + gap; }

std::string TextPage::painted(std::string_view text, Tone tone) const {
  constexpr std::array<std::string_view, 6> codes = {"", "1", "2", "32", "33", "36"};
  if (!screen_.colour || tone == Tone::plain || text.empty()) return printable(text);
  return concat("\x1b[", codes.at(static_cast<size_t>(tone)), 'm', printable(text), "\x1b[0m");
}

std::vector<std::string> TextPage::wrapped(std::string_view text, size_t indent) const {
  std::vector<std::string> lines;
  size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    const size_t width = screen_width(word);
    if (lines.empty() || (column + 1 + width > screen_.width && !word.empty())) {
      lines.emplace_back(word);
      column = indent + width;
    } else {
      lines.back() += concat(' ', word);
      column += 1 + width;
    }
  }
  return lines;
}

void TextPage::blank_line() {
  if (!out_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
}

void TextPage::line(std::string_view text, Tone tone, size_t indent) {
  out_ += concat(std::string(indent, ' '), painted(text, tone), '\n');
}

void TextPage::paragraph(std::string_view text, Tone tone, size_t indent) {
  for (const std::string& part : wrapped(text, indent)) line(part, tone, indent);
}

void TextPage::item(const Phrase& label, std::string_view text, size_t indent, size_t column) {
  out_ += std::string(indent, ' ') + painted(label.text, label.tone);
  size_t used = indent + screen_width(label.text);
  if (used >= column) {
    out_ += '\n';
    used = 0;
  }
  for (const std::string& part : wrapped(text, column)) {
    out_ += concat(std::string(column - used, ' '), printable(part), '\n');
    used = 0;
  }
}

void TextPage::table_row(const std::vector<Phrase>& row, const std::vector<size_t>& widths,
                         std::string_view alignment) {
  size_t blanks = 0;  // They are written only before text, so that no line ends in them.
  for (size_t at = 0; at < row.size(); ++at) {
    const size_t spare = widths[at] - screen_width(row[at].text);
    const size_t before = at < alignment.size() && alignment[at] == 'r' ? spare : 0;
    blanks += before;
    if (!row[at].text.empty()) {
      out_ += std::string(blanks, ' ') + painted(row[at].text, row[at].tone);
      blanks = 0;
    }
    blanks += spare - before + gap;
  }
  out_ += '\n';
}

void TextPage::table(const Rows& rows, std::string_view alignment) {
  const std::vector<size_t> widths = column_widths(rows);
  for (const std::vector<Phrase>& row : rows) table_row(row, widths, alignment);
}

std::vector<std::string> TextPage::wrapped_in_column(std::string_view text, size_t column) const {
  const size_t room = screen_.limit(screen_.width - std::min(screen_.width, column));
  if (screen_width(text) <= room) return {std::string(text)};
  std::vector<std::string> lines = wrapped(text, column);
  const auto is_too_wide = [&](const std::string& part) { return screen_width(part) > room; };
  if (room < least_wrapping_width || std::ranges::any_of(lines, is_too_wide)) lines.clear();
  return lines;
}

void TextPage::table_with_texts(Rows rows, const std::vector<std::string>& texts, std::string_view alignment) {
  std::vector<size_t> widths = column_widths(rows);
  const size_t column = end_of_columns(widths);
  std::vector<std::vector<std::string>> beside(rows.size());
  bool is_column_used = false;
  for (size_t at = 1; at < rows.size(); ++at) {
    beside[at] = wrapped_in_column(texts[at], column);
    if (beside[at].empty()) continue;
    rows[at].push_back({beside[at].front()});
    is_column_used = true;
  }
  if (is_column_used) rows[0].push_back({texts[0], Tone::faint});
  widths = column_widths(rows);
  table_row(rows[0], widths, alignment);
  for (size_t at = 1; at < rows.size(); ++at) {
    table_row(rows[at], widths, alignment);
    if (beside[at].empty()) paragraph(texts[at], Tone::faint, gap);
    for (size_t part = 1; part < beside[at].size(); ++part) line(beside[at][part], Tone::plain, column);
  }
}

}  // namespace ciplan
