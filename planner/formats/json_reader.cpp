#include "formats/json_reader.h"

#include <nlohmann/json.hpp>

#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t max_depth = 128;
constexpr size_t max_values = 4'000'000;

class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit TreeBuilder(const SourceFile& file) : file_(file) {}

  Value take() { return std::move(open_.front().items.at(0)); }

  bool null() override { return add(Value::Kind::null, {}); }
  bool boolean(bool value) override { return add(Value::Kind::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(Value::Kind::number, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(Value::Kind::number, std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(Value::Kind::number, text); }
  bool string(string_t& text) override { return add(Value::Kind::string, text); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Value::Kind::mapping); }
  bool start_array(size_t /*size*/) override { return open(Value::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& text) override {
    key_ = text;
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    const std::string_view read = std::string_view(file_.text).substr(0, position == 0 ? 0 : position - 1);
    const size_t line_start = read.rfind('\n') + 1;
    const Place place{static_cast<uint32_t>(std::ranges::count(read, '\n') + 1),
                      static_cast<uint32_t>(read.size() - line_start + 1)};
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    fail(place, concat("not valid JSON: ", shorten(cause, 120)));
  }

 private:
  [[noreturn]] void fail(Place place, std::string message) const {
    throw Error(Exit::bad_input, {problem_at(file_, place, std::move(message))});
  }

  bool add(Value::Kind kind, std::string text) {
    if (++values_ > max_values) fail({}, concat("the JSON has more than the limit of ", max_values, " values"));
    open_.back().items.push_back({.kind = kind, .text = std::move(text), .key = std::exchange(key_, {})});
    return true;
  }

  bool open(Value::Kind kind) {
    if (open_.size() > max_depth) fail({}, concat("the JSON is nested past the limit of ", max_depth, " levels"));
    add(kind, {});
    open_.emplace_back();
    return true;
  }

  bool close() {
    std::vector<Value> items = std::move(open_.back().items);
    open_.pop_back();
    open_.back().items.back().items = std::move(items);
    return true;
  }

  const SourceFile& file_;
  std::vector<Value> open_ = std::vector<Value>(1);
  std::string key_;
  size_t values_ = 0;
};

}  // namespace

Value parse_json(std::string_view file_name, std::string_view bytes) {
  const SourceFile file{std::string(file_name), decode_text(bytes)};
  TreeBuilder builder(file);
  nlohmann::json::sax_parse(file.text, &builder);
  return builder.take();
}

}  // namespace ciplan
