#include "formats/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "support/sha256.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr std::array<bool, 256> ordinary_bytes = [] {
  std::array<bool, 256> table = {};
  for (size_t byte = ' '; byte < 0x7f; ++byte) table[byte] = byte != '"' && byte != '\\' && byte != '#';
  return table;
}();

bool is_ordinary(char byte) { return ordinary_bytes[static_cast<uint8_t>(byte)]; }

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

void JsonWriter::grow(size_t bytes) { out_.resize(size_ + bytes + std::min<size_t>(size_, 16384)); }

void JsonWriter::start_line(size_t depth) {
  put("\n");
  for (size_t level = 0; level < depth; ++level) put("  ");
}

std::string JsonWriter::take() {
  out_.resize(std::exchange(size_, 0));
  return std::move(out_);
}

inline void JsonWriter::begin_item() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  const bool first = std::exchange(first_item_, false);
  if (!first) put(",");
  if (is_indented()) {
    start_line(depth_);
  } else if (!first && indented_levels_ != compact) {
    put(" ");
  }
}

JsonWriter& JsonWriter::open(char bracket) {
  begin_item();
  put({&bracket, 1});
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
  if (!first_item_ && is_indented()) start_line(depth_ - 1);
  put({&bracket, 1});
  if (depth_-- == one_line_from_) one_line_from_ = SIZE_MAX;
  first_item_ = false;
  return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
  begin_item();
  put(text);
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  indented_levels_ == compact ? put(":") : put(": ");
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  begin_item();
  char* out = room_for(text.size() + 2);
  bool ordinary = true;
  *out++ = '"';
  for (const char byte : text) {
    *out++ = byte;
    ordinary &= is_ordinary(byte);
  }
  *out = '"';
  if (ordinary) {
    size_ += text.size() + 2;
  } else {
    put_escaped(text);
  }
  return *this;
}

void JsonWriter::put_escaped(std::string_view text) {
  std::string escaped = "\"";
  while (!text.empty()) {
    if (is_ordinary(text[0])) escaped += text[0];
    text.remove_prefix(is_ordinary(text[0]) ? 1 : append_special(escaped, text));
  }
  put(escaped + '"');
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
