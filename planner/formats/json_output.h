// Writing nlohmann-json's values as text that is safe in the way of formats/json.h. The library's header
// is slow to compile, so only source files include this one.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "formats/json.h"

namespace ciplan {

// Keeps its keys in the order in which they were added. Its strings may hold any bytes.
using Json = nlohmann::ordered_json;

// Without a final line feed.
std::string json_text(Json value, JsonLayout layout = JsonLayout::compact);

Json json_of(const Value& value);

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

// Adds a key that the object lacks. Unlike `object[key] = value`, it neither searches nor copies the others.
void add_member(Json& object, std::string_view key, Json value);

// An object that is turned into text piece by piece, so that a large one is never a whole tree. What is
// opened here has an item to a line, and each value that is added stays on its line. Keys are ignored in lists.
// Throws an Error (bad input) rather than pass `max_file_bytes`, so ciplan can read whatever it writes.
class JsonDocument {
 public:
  // `name` and `way_out` are for that error: "the plan", "use fewer rows". A compact document is one line.
  JsonDocument(std::string name, std::string way_out, JsonLayout layout = JsonLayout::indented);

  void open_object(std::string_view key = {}) { open(key, "{}"); }
  void open_list(std::string_view key) { open(key, "[]"); }
  void close();

  void add(std::string_view key, Json value);

  template <class Convert = std::identity>
  void add_list(std::string_view key, const auto& items, const Convert& convert = {}) {
    open_list(key);
    for (const auto& item : items) add({}, convert(item));
    close();
  }

  // Closes all that is open. An indented document ends in a line feed.
  std::string finish();

 private:
  void open(std::string_view key, std::string_view brackets);
  void start_item(std::string_view key);
  void start_line();
  void write(std::string_view text);

  std::string name_;
  std::string way_out_;
  bool is_compact_;
  std::string text_;
  std::string closers_ = "}";  // Of what is open, the innermost last.
};

}  // namespace ciplan
