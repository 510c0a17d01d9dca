// The library's parser reports tokens one by one, and `TreeBuilder` makes a `Value` of them. Its own tree is not used,
// since that keeps neither places nor numbers as they were written.
#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/json.h"
#include "formats/limits.h"
#include "formats/source_text.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t max_depth = 128;

// The parser's events carry no places, so they are worked out from how far it has read this buffer.
class TokenPlaces : public std::streambuf {
 public:
  explicit TokenPlaces(std::string& text) : text_(text) { setg(text.data(), text.data(), text.data() + text.size()); }

  // Of the token that was just read. To be asked for every token that is an event.
  Place last_token() {
    for (; at_ < text_.size() && std::string_view(" \t\n,:").find(text_[at_]) != std::string_view::npos; ++at_) {
      if (text_[at_] != '\n') continue;
      ++line_;
      line_start_ = at_ + 1;
    }
    const Place place{line_, static_cast<uint32_t>(at_ - line_start_ + 1)};
    // The parser reads one byte past a number.
    const bool is_number = text_[at_] == '-' || is_digits(text_.substr(at_, 1));
    const size_t end =
        is_number ? text_.find_first_not_of("+-.0123456789Ee", at_) : static_cast<size_t>(gptr() - eback());
    token_ = text_.substr(at_, end - at_);
    at_ += token_.size();
    return place;
  }

  [[nodiscard]] std::string_view token() const { return token_; }

 private:
  std::string_view text_;
  std::string_view token_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
};

class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(const SourceFile& file, TokenPlaces& places, const JsonItemTaker& take, bool is_edited)
      : file_(file), places_(places), take_(take), is_edited_(is_edited) {}

  Value take() { return std::move(root_); }

  bool null() override { return add(start(Value::Kind::null)); }
  bool boolean(bool /*value*/) override { return add_as_written(Value::Kind::boolean); }
  bool number_integer(number_integer_t /*value*/) override { return add_as_written(Value::Kind::number); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_as_written(Value::Kind::number); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_as_written(Value::Kind::number);
  }
  bool string(string_t& text) override { return add(start(Value::Kind::string, text)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Value::Kind::mapping); }
  bool start_array(size_t /*size*/) override { return open(Value::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& text) override {
    key_ = text;
    key_place_ = token_place();
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    const Place place = LineCounter(file_.text).place_of(std::min(position == 0 ? 0 : position - 1, file_.text.size()));
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    fail(place, concat("not valid JSON: ", shorten(cause, 120)));
  }

 private:
  struct Started {
    Value value;
    size_t values_before;
  };

  [[noreturn]] void fail(Place place, std::string message) const {
    throw Error(Exit::bad_input, {problem_at(file_, place, std::move(message))});
  }

  Place token_place() {
    const Place place = places_.last_token();
    return is_edited_ ? place : Place();
  }

  Started start(Value::Kind kind, std::string text = {}) {
    if (values_ == limits::generated_values)
      fail({}, concat("the JSON has more than the limit of ", limits::generated_values, " values"));
    return {{.kind = kind,
             .text = std::move(text),
             .key = std::exchange(key_, {}),
             .place = token_place(),
             .key_place = std::exchange(key_place_, {})},
            values_++};
  }

  bool add_as_written(Value::Kind kind) {
    Started scalar = start(kind);
    scalar.value.text = places_.token();
    return add(std::move(scalar));
  }

  bool add(Started whole) {
    if (open_.empty()) {
      root_ = std::move(whole.value);
    } else if (is_taken(whole.value)) {
      values_ = whole.values_before;
    } else {
      open_.back().value.items.push_back(std::move(whole.value));
    }
    return true;
  }

  bool is_taken(const Value& item) {
    if (!take_ || !open_.back().value.is_list()) return false;
    keys_.clear();
    for (const Started& outer : std::span(open_).subspan(1)) keys_.emplace_back(outer.value.key);
    return take_(keys_, item);
  }

  bool open(Value::Kind kind) {
    open_.push_back(start(kind));
    if (const size_t most = is_edited_ ? limits::nesting : max_depth; open_.size() > most)
      fail(open_.back().value.place, concat("the JSON is nested past the limit of ", most, " levels"));
    return true;
  }

  bool close() {
    places_.last_token();
    Started closed = std::move(open_.back());
    open_.pop_back();
    return add(std::move(closed));
  }

  const SourceFile& file_;
  TokenPlaces& places_;
  const JsonItemTaker& take_;
  bool is_edited_;
  Value root_;
  std::vector<Started> open_;
  std::vector<std::string_view> keys_;
  std::string key_;
  Place key_place_;
  size_t values_ = 0;
};

Value read_json(SourceFile file, const JsonItemTaker& take, bool is_edited) {
  refuse_wide_text(file);
  TokenPlaces places(file.text);
  std::istream stream(&places);
  TreeBuilder builder(file, places, take, is_edited);
  nlohmann::json::sax_parse(stream, &builder);
  return builder.take();
}

}  // namespace

Value parse_json(std::string_view file_name, std::string_view bytes, const JsonItemTaker& take) {
  return read_json({std::string(file_name), decode_text(bytes)}, take, false);
}

Value parse_json(const SourceFile& file) { return read_json(file, {}, true); }

bool is_json(std::string_view text) { return nlohmann::json::accept(text); }

}  // namespace ciplan
