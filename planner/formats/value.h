// A parsed YAML, JSON, TOML or XML document. One small tree serves them all, so that few files pay for the parsers'
// headers. Looking up a key never fails: what is absent reads as null.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan {

struct Value {
  enum class Kind : uint8_t { null, boolean, number, string, list, mapping };

  Kind kind = Kind::null;
  std::string text = {};          // A scalar as it was written, whatever its kind.
  std::vector<Value> items = {};  // Of a list or a mapping, in order.
  std::string key = {};           // Set on the items of a mapping.
  Place place = {};
  Place key_place = {};

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_mapping() const { return kind == Kind::mapping; }
  [[nodiscard]] bool is_scalar() const { return !is_null() && !is_list() && !is_mapping(); }
  [[nodiscard]] bool is_true() const { return kind == Kind::boolean && (text[0] == 't' || text[0] == 'T'); }

  // Null if this is not a mapping, or lacks the key.
  [[nodiscard]] const Value* find(std::string_view name) const {
    if (!is_mapping()) return nullptr;
    for (const Value& item : items) {
      if (item.key == name) return &item;
    }
    return nullptr;
  }

  // A null value stands for what is absent, so look-ups can be chained.
  const Value& operator[](std::string_view name) const {
    static const Value absent;
    const Value* found = find(name);
    return found != nullptr ? *found : absent;
  }
};

struct ParsedFile {
  SourceFile source;
  Value document;
};

}  // namespace ciplan
