#include "report/terminal/text_page.h"

#include <uniwidth.h>

#include <algorithm>
#include <array>

#include "support/text.h"

namespace ciplan {
namespace {

constexpr std::string_view ellipsis = "...";

// East Asian scripts and emoji take two columns, and combining accents none.
size_t character_width(std::string_view character) {
  return static_cast<size_t>(u8_width(reinterpret_cast<const uint8_t*>(character.data()), character.size(), "UTF-8"));
}

// Of printable text: the bytes of its longest beginning that fits, and their width.
std::pair<size_t, size_t> measure_front(std::string_view text, size_t most) {
  size_t bytes = 0;
  size_t width = 0;
  while (bytes < text.size()) {
    const std::string_view character = text.substr(bytes, utf8_length(text.substr(bytes)));
    if (width + character_width(character) > most) break;
    width += character_width(character);
    bytes += character.size();
  }
  return {bytes, width};
}

std::string_view end_that_fits(std::string_view text, size_t most) {
  const size_t whole = measure_front(text, SIZE_MAX).second;
  const auto [bytes, width] = measure_front(text, whole - most);
  return text.substr(whole - width > most ? bytes + utf8_length(text.substr(bytes)) : bytes);
}

}  // namespace

size_t screen_width(std::string_view text) { return measure_front(printable(text), SIZE_MAX).second; }

std::string cut_front(std::string_view text, size_t width) {
  std::string whole = printable(text);
  if (screen_width(whole) <= width) return whole;
  std::string_view end = end_that_fits(whole, width - std::min(width, ellipsis.size()));
  if (const size_t slash = end.find('/'); slash != std::string_view::npos) end.remove_prefix(slash);
  return concat(ellipsis, end);
}

std::string cut_middle(std::string_view text, size_t width) {
  std::string whole = printable(text);
  if (screen_width(whole) <= width) return whole;
  const size_t kept = width - std::min(width, ellipsis.size());
  return concat(whole.substr(0, measure_front(whole, kept / 2).first), ellipsis,
                end_that_fits(whole, kept - (kept / 2)));
}

std::vector<size_t> column_widths(const TextPage::Rows& rows) {
  std::vector<size_t> widths;
  for (const std::vector<Phrase>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], screen_width(row[at].text));
  }
  return widths;
}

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

void TextPage::table(const Rows& rows, std::string_view alignment) {
  const std::vector<size_t> widths = column_widths(rows);
  for (const std::vector<Phrase>& row : rows) {
    size_t owed = 0;  // Blanks are written only before text, so that no line ends in them.
    for (size_t at = 0; at < row.size(); ++at) {
      const size_t spare = widths[at] - screen_width(row[at].text);
      const size_t before = at < alignment.size() && alignment[at] == 'r' ? spare : 0;
      owed += before;
      if (!row[at].text.empty()) {
        out_ += std::string(owed, ' ') + painted(row[at].text, row[at].tone);
        owed = 0;
      }
      owed += spare - before + gap;
    }
    out_ += '\n';
  }
}

}  // namespace ciplan
