// Writes JSON straight into a string. The result is safe to print in a CI log: `##[` and control
// characters are escaped, and a byte that is not UTF-8 becomes the four characters \xNN.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/value.h"

namespace ciplan {

class JsonWriter {
 public:
  static constexpr size_t compact = 0;
  static constexpr size_t fully_indented = SIZE_MAX;

  // The outer `indented_levels` put each item on a line of its own; deeper ones stay on one line.
  explicit JsonWriter(size_t indented_levels = compact) : indented_levels_(indented_levels) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& begin_one_line_object();
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& string(std::string_view text);
  JsonWriter& string_or_null(std::string_view text) { return text.empty() ? null() : string(text); }
  JsonWriter& strings(const std::vector<std::string>& texts);
  JsonWriter& integer(int64_t number) { return literal(std::to_string(number)); }
  JsonWriter& count(size_t number) { return literal(std::to_string(number)); }
  JsonWriter& decimal(double number);
  JsonWriter& boolean(bool flag) { return literal(flag ? "true" : "false"); }
  JsonWriter& null() { return literal("null"); }
  JsonWriter& value(const Value& tree);

  // Without a final line feed.
  std::string take();

  // Spares copies as the text grows. Memory that is not written to costs nothing.
  void reserve(size_t bytes) { out_.reserve(bytes); }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& literal(std::string_view text);
  void begin_item();
  void start_line(size_t depth);
  void grow(size_t bytes);
  void put_escaped(std::string_view text);

  // Most writes are a few bytes, for which std::string's own appending is several times slower.
  char* room_for(size_t bytes) {
    if (size_ + bytes > out_.size()) grow(bytes);
    return out_.data() + size_;
  }

  void put(std::string_view text) {
    text.copy(room_for(text.size()), text.size());
    size_ += text.size();
  }

  [[nodiscard]] bool is_indented() const { return depth_ <= indented_levels_ && depth_ < one_line_from_; }

  std::string out_;  // Of which the first `size_` bytes are written.
  size_t size_ = 0;
  size_t indented_levels_;
  size_t depth_ = 0;
  size_t one_line_from_ = SIZE_MAX;
  bool first_item_ = true;
  bool after_key_ = false;
};

}  // namespace ciplan
