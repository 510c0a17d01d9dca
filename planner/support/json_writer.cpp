#include "support/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "support/sha256.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool is_ordinary(char byte) { return byte >= ' ' && byte < '\x7f' && byte != '"' && byte != '\\' && byte != '#'; }

// Writes the character that starts the text, and returns its length.
size_t append_special(std::string& out, std::string_view text) {
  const size_t length = utf8_length(text);
  const auto code = [&](size_t at) { return to_hex(std::array{static_cast<uint8_t>(text[at])}); };
  if (length == 0) {
    out += "\\\\x" + code(0);
  } else if (text[0] == '"' || text[0] == '\\') {
    out += concat('\\', text[0]);
  } else if (text[0] == '\n') {
    out += "\\n";
  } else if (text[0] == '#') {
    out += text.starts_with("##[") ? "\\u0023" : "#";
  } else if (length == 1 || (text[0] == '\xc2' && static_cast<uint8_t>(text[1]) < 0xa0)) {
    out += "\\u00" + code(length - 1);
  } else {
    out += text.substr(0, length);
  }
  return std::max<size_t>(length, 1);
}

}  // namespace

void JsonWriter::begin_item() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  const bool first = std::exchange(first_item_, false);
  if (!first) out_ += ',';
  if (is_indented()) {
    out_.append(1, '\n').append(2 * depth_, ' ');
  } else if (!first && indented_levels_ != compact) {
    out_ += ' ';
  }
}

JsonWriter& JsonWriter::open(char bracket) {
  begin_item();
  out_ += bracket;
  ++depth_;
  first_item_ = true;
  return *this;
}

JsonWriter& JsonWriter::begin_one_line_object() {
  open('{');
  one_line_from_ = std::min(one_line_from_, depth_);
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  if (!first_item_ && is_indented()) out_.append(1, '\n').append(2 * (depth_ - 1), ' ');
  out_ += bracket;
  if (depth_-- == one_line_from_) one_line_from_ = SIZE_MAX;
  first_item_ = false;
  return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
  begin_item();
  out_ += text;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  out_ += indented_levels_ == compact ? ":" : ": ";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  begin_item();
  out_ += '"';
  while (!text.empty()) {
    const auto ordinary = static_cast<size_t>(std::ranges::find_if_not(text, is_ordinary) - text.begin());
    out_ += text.substr(0, ordinary);
    text.remove_prefix(ordinary);
    if (!text.empty()) text.remove_prefix(append_special(out_, text));
  }
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::strings(const std::vector<std::string>& texts) {
  begin_array();
  for (const std::string& text : texts) string(text);
  return end_array();
}

JsonWriter& JsonWriter::decimal(double number) {
  std::array<char, 32> digits = {};
  const auto written =
      std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::general, 12);
  return literal({digits.data(), written.ptr});
}

JsonWriter& JsonWriter::value(const Value& tree) {
  if (tree.is_null()) return null();
  if (tree.kind == Value::Kind::string) return string(tree.text);
  if (tree.is_scalar()) return literal(tree.text);
  open(tree.is_list() ? '[' : '{');
  for (const Value& item : tree.items) {
    if (tree.is_mapping()) key(item.key);
    value(item);
  }
  return close(tree.is_list() ? ']' : '}');
}

}  // namespace ciplan
