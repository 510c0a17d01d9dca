#include "map/yaml_shortcut.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

#include <map>
#include <string>

namespace ciplan {
namespace {

bool is_word_character(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_';
}

bool is_blank_or_end(char byte) { return byte == ' ' || byte == '\n' || byte == '\0'; }

bool is_flow_sign(char byte) { return byte == ',' || byte == '[' || byte == ']' || byte == '{' || byte == '}'; }

// Each function that returns a bool gives false to give up. The handler bounds the recursion.
class PlainScanner {
 public:
  PlainScanner(std::string_view text, YAML::EventHandler& events) : text_(text), events_(events) {}

  bool document() {
    skip_blank_lines();
    if (column() == 0 && text_.substr(at_).starts_with("---\n")) {
      at_ += 3;
      skip_blank_lines();
    }
    events_.OnDocumentStart(mark());
    return column() == 0 && block_mapping(mark(), 0) && at_ == text_.size();
  }

 private:
  struct Scalar {
    YAML::Mark mark;
    std::string_view text;
    bool quoted = false;
  };

  [[nodiscard]] char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  // Less than any indentation at the end of the text.
  [[nodiscard]] int column() const { return at_ == text_.size() ? -1 : static_cast<int>(at_ - line_start_); }

  [[nodiscard]] YAML::Mark mark() const {
    YAML::Mark here;
    here.pos = static_cast<int>(at_);
    here.line = line_;
    here.column = column();
    return here;
  }

  [[nodiscard]] bool at_comment() const { return peek() == '#' && (at_ == line_start_ || text_[at_ - 1] == ' '); }
  [[nodiscard]] bool at_dash() const { return peek() == '-' && peek(1) == ' '; }
  [[nodiscard]] bool at_colon() const { return peek() == ':' && is_blank_or_end(peek(1)); }

  // Passes blanks, and says whether the line holds nothing more.
  bool skip_to_line_end() {
    while (peek() == ' ') ++at_;
    if (at_comment()) at_ = std::min(text_.find('\n', at_), text_.size());
    return peek() == '\n' || at_ == text_.size();
  }

  void skip_blank_lines() {
    while (skip_to_line_end() && at_ < text_.size()) {
      line_start_ = ++at_;
      ++line_;
    }
  }

  bool finish_line() {
    if (!skip_to_line_end()) return false;
    skip_blank_lines();
    return true;
  }

  bool read_quoted(Scalar& scalar) {
    const char quote = text_[at_++];
    const size_t start = at_;
    for (; peek() != quote; ++at_) {
      if (peek() < ' ' || peek() > '~' || peek() == '\\') return false;
    }
    scalar.text = text_.substr(start, at_++ - start);
    scalar.quoted = true;
    return true;
  }

  bool read_scalar(Scalar& scalar, bool in_flow) {
    scalar.mark = mark();
    const char first = peek();
    if (first == '"' || first == '\'') return read_quoted(scalar);
    if (!is_word_character(first) && first != '$' && first != '<' && (first != '.' || peek(1) == '.')) return false;
    const size_t start = at_;
    size_t end = at_;
    for (char byte = first; byte != '\n' && byte != '\0'; ++at_, byte = peek()) {
      if (!is_word_character(byte)) {
        if (at_colon() || at_comment() || (in_flow && is_flow_sign(byte))) break;
        if (byte < ' ' || byte > '~' || (in_flow && (byte == '?' || (byte == ':' && is_flow_sign(peek(1))))))
          return false;
      }
      if (byte != ' ') end = at_ + 1;
    }
    at_ = end;
    scalar.text = text_.substr(start, end - start);
    return scalar.text != "null" && scalar.text != "Null" && scalar.text != "NULL";
  }

  void emit(const Scalar& scalar, YAML::anchor_t anchor = 0) {
    buffer_ = scalar.text;
    events_.OnScalar(scalar.mark, scalar.quoted ? quoted_tag_ : plain_tag_, anchor, buffer_);
  }

  bool key(bool in_flow) {
    Scalar scalar;
    if (!read_scalar(scalar, in_flow) || !at_colon() || scalar.text.size() > 255) return false;
    ++at_;
    emit(scalar);
    return true;
  }

  // The name after `&` or `*`. Empty if it is not a simple one.
  std::string_view read_anchor_name(bool in_flow) {
    const size_t start = ++at_;
    while (is_word_character(peek()) || peek() == '-') ++at_;
    const bool ended = is_blank_or_end(peek()) || (in_flow && (peek() == ',' || peek() == ']' || peek() == '}'));
    return ended ? text_.substr(start, at_ - start) : "";
  }

  // `start` is where the node begins, which is at its anchor if it has one.
  bool inline_node(const YAML::Mark& start, YAML::anchor_t anchor, bool in_flow) {
    if (peek() == '[' || peek() == '{') return flow_collection(start, anchor);
    if (peek() == '*') {
      const auto known = anchors_.find(read_anchor_name(in_flow));
      if (anchor != 0 || known == anchors_.end()) return false;
      events_.OnAlias(start, known->second);
      return true;
    }
    Scalar scalar;
    if (!read_scalar(scalar, in_flow)) return false;
    scalar.mark = start;
    emit(scalar, anchor);
    return true;
  }

  // A line of a flow collection that is not indented could be a directive or a document's end.
  bool skip_flow_blanks() {
    skip_blank_lines();
    return column() > 0;
  }

  bool flow_collection(const YAML::Mark& start, YAML::anchor_t anchor) {
    const bool is_mapping = text_[at_++] == '{';
    const char close = is_mapping ? '}' : ']';
    if (is_mapping) {
      events_.OnMapStart(start, plain_tag_, anchor, YAML::EmitterStyle::Flow);
    } else {
      events_.OnSequenceStart(start, plain_tag_, anchor, YAML::EmitterStyle::Flow);
    }
    if (!skip_flow_blanks()) return false;
    while (peek() != close) {
      if (is_mapping && (!key(true) || !skip_flow_blanks())) return false;
      if (!inline_node(mark(), 0, true) || !skip_flow_blanks()) return false;
      if (peek() == close) break;
      if (text_[at_++] != ',' || !skip_flow_blanks()) return false;
    }
    ++at_;
    is_mapping ? events_.OnMapEnd() : events_.OnSequenceEnd();
    return true;
  }

  // What follows the colon of a key in this column.
  bool block_value(int indent) {
    YAML::anchor_t anchor = 0;
    bool on_later_line = skip_to_line_end();
    YAML::Mark start = mark();
    if (peek() == '&') {
      const std::string_view name = read_anchor_name(false);
      if (name.empty()) return false;
      anchor = anchors_[name] = ++anchor_count_;
      on_later_line = skip_to_line_end();
    }
    if (!on_later_line) return inline_node(start, anchor, false) && finish_line();
    skip_blank_lines();
    if (anchor == 0) start = mark();
    if (at_dash() && column() >= indent) return block_sequence(start, anchor);
    if (column() > indent) return block_mapping(start, anchor);
    events_.OnNull(start, 0);
    return anchor == 0;
  }

  bool block_mapping(const YAML::Mark& start, YAML::anchor_t anchor) {
    const int indent = column();
    events_.OnMapStart(start, plain_tag_, anchor, YAML::EmitterStyle::Block);
    while (column() == indent) {
      if (!key(false) || !block_value(indent)) return false;
    }
    events_.OnMapEnd();
    return column() < indent;
  }

  bool at_key() {
    const size_t start = at_;
    Scalar scalar;
    const bool found = read_scalar(scalar, false) && at_colon();
    at_ = start;
    return found;
  }

  bool block_sequence(const YAML::Mark& start, YAML::anchor_t anchor) {
    const int indent = column();
    events_.OnSequenceStart(start, plain_tag_, anchor, YAML::EmitterStyle::Block);
    while (column() == indent && at_dash()) {
      ++at_;
      if (skip_to_line_end()) return false;
      if (!(at_key() ? block_mapping(mark(), 0) : inline_node(mark(), 0, false) && finish_line())) return false;
    }
    events_.OnSequenceEnd();
    return column() <= indent;
  }

  std::string_view text_;
  YAML::EventHandler& events_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  int line_ = 0;
  std::map<std::string_view, YAML::anchor_t> anchors_;
  YAML::anchor_t anchor_count_ = 0;
  std::string buffer_;
  const std::string plain_tag_ = "?";
  const std::string quoted_tag_ = "!";
};

}  // namespace

bool scan_plain_yaml(std::string_view text, YAML::EventHandler& events) {
  return PlainScanner(text, events).document();
}

}  // namespace ciplan
