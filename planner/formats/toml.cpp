#include "formats/toml.h"

#include <algorithm>

#include "support/text.h"

// Some malformed files trip the library's assertions just before it reports them. With NDEBUG it would
// tell the compiler to assume those assertions, so they are emptied in every build.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_MAX_NESTED_VALUES 16
#include <toml++/toml.h>

namespace ciplan {
namespace {

// The library recurses once for each part of a dotted key, and sets no limit of its own.
constexpr int max_dots_in_toml_line = 1000;
constexpr size_t max_toml_depth = 64;

Place toml_place(const toml::source_region& region) { return {region.begin.line, region.begin.column}; }

[[noreturn]] void reject_toml(const SourceFile& file, Place place, std::string message) {
  throw Error(Exit::bad_input, {problem_at(file, place, std::move(message))});
}

Value from_toml(const SourceFile& file, const toml::node& node, size_t depth) {
  Value value{.kind = Value::Kind::number, .place = toml_place(node.source())};
  if (depth > max_toml_depth) {
    reject_toml(file, value.place, concat("the TOML is nested past the limit of ", max_toml_depth, " levels"));
  }
  if (const toml::table* table = node.as_table()) {
    value.kind = Value::Kind::mapping;
    for (const auto& [key, item] : *table) {
      value.items.push_back(from_toml(file, item, depth + 1));
      value.items.back().key = key.str();
      value.items.back().key_place = toml_place(key.source());
    }
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Value::Kind::list;
    for (const toml::node& item : *array) value.items.push_back(from_toml(file, item, depth + 1));
  } else if (const auto* text = node.as_string()) {
    value.kind = Value::Kind::string;
    value.text = text->get();
  } else if (const auto* flag = node.as_boolean()) {
    value.kind = Value::Kind::boolean;
    value.text = flag->get() ? "true" : "false";
  }
  return value;
}

}  // namespace

Value parse_toml(const SourceFile& file) {
  uint32_t number = 0;
  for (const std::string_view line : split(file.text, '\n')) {
    ++number;
    if (std::ranges::count(line, '.') > max_dots_in_toml_line) {
      reject_toml(file, {number, 1}, concat("the line has more than the limit of ", max_dots_in_toml_line, " dots"));
    }
  }
  try {
    return from_toml(file, toml::parse(file.text), 0);
  } catch (const toml::parse_error& error) {
    std::string_view cause = error.description();
    if (cause.starts_with("Error while parsing")) cause.remove_prefix(cause.find(": ") + 2);
    reject_toml(file, toml_place(error.source()), concat("not valid TOML: ", shorten(cause, 160)));
  }
}

}  // namespace ciplan
