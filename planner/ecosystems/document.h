// A parsed manifest. An absent value reads as empty; one of the wrong type is an Error with its place,
// since passing over it could lose a dependency.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "ecosystems/manifest.h"
#include "formats/value.h"
#include "support/sha256.h"
#include "support/tree.h"

namespace ciplan::ecosystems {

class Document {
 public:
  // JSON, YAML or TOML, by the end of the path. JSON that is no package manager's may have comments and trailing
  // commas.
  Document(const Tree& tree, std::string_view path);
  explicit Document(const SourceFile& file);

  [[nodiscard]] const SourceFile& file() const { return parsed_->source; }
  [[nodiscard]] const Value& top() const { return parsed_->document; }
  const Value& operator[](std::string_view key) const { return top()[key]; }

  [[nodiscard]] std::span<const Value> table(const Value& value) const;
  [[nodiscard]] std::span<const Value> list(const Value& value) const;
  [[nodiscard]] const std::string& text(const Value& value) const;

  // Adds a list of patterns, where a leading `!` excludes.
  void read_members(const Value& patterns, std::string_view directory, Workspace& workspace) const;
  void read_exclusions(const Value& patterns, std::string_view directory, Workspace& workspace) const;

  [[noreturn]] void reject(const Value& value, std::string message, std::string hint = {}) const;

 private:
  void expect(const Value& value, Value::Kind kind, std::string_view wanted) const;
  void read_patterns(const Value& patterns, std::string_view directory, Workspace& workspace, bool excluding) const;

  std::shared_ptr<const ParsedFile> parsed_;
};

// Whether to leave a value out, by the keys that lead to it.
using ValueFilter = std::function<bool(const std::vector<std::string_view>& keys, const Value& value)>;

// Of what a parsed value says. Comments and layout play no part.
Digest digest_value(const Value& value, const ValueFilter& leave_out = {});

// Leaves out these keys of the outermost table.
ValueFilter without_keys(std::vector<std::string_view> keys);

// A string that is a value, or an item of a list that is one.
struct JsonString {
  std::string text;
  std::string key;
  std::string table;  // The key of the table that holds that key.
  Place place;
  size_t offset;
};

// For the settings that look like JSON, and may have comments and trailing commas.
std::vector<JsonString> json_strings(const SourceFile& file);

// Such a text with blanks for its comments and trailing commas, so that every place stays.
std::string as_plain_json(std::string_view text);

}  // namespace ciplan::ecosystems
