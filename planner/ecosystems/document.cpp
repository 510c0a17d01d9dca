#include "ecosystems/document.h"

#include <algorithm>

#include "ecosystems/ecosystem.h"
#include "ecosystems/tokens.h"
#include "formats/json.h"
#include "formats/source_text.h"
#include "formats/toml.h"
#include "formats/yaml.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

ParsedFile parse_by_name(const SourceFile& file) {
  if (file.name.ends_with(".json")) {
    const bool is_strict = is_read_with_manifest(file_name(file.name));
    return {file, is_strict ? parse_json(file) : parse_json({file.name, as_plain_json(file.text)})};
  }
  return {file, file.name.ends_with(".yaml") || file.name.ends_with(".yml") ? parse_yaml(file) : parse_toml(file)};
}

void hash_value(Sha256& hash, const Value& value, std::vector<std::string_view>& keys, const ValueFilter& leave_out) {
  hash.number(static_cast<uint32_t>(value.kind)).text(value.text);
  for (const Value& item : value.items) {
    keys.emplace_back(item.key);
    if (!leave_out || !leave_out(keys, item)) hash_value(hash.number(1).text(item.key), item, keys, leave_out);
    keys.pop_back();
  }
  hash.number(0);
}

}  // namespace

Document::Document(const Tree& tree, std::string_view path) : parsed_(tree.parsed(path, parse_by_name)) {
  expect(top(), Value::Kind::mapping, "a table of keys and values");
}

Document::Document(const SourceFile& file) : parsed_(std::make_shared<const ParsedFile>(parse_by_name(file))) {
  expect(top(), Value::Kind::mapping, "a table of keys and values");
}

std::span<const Value> Document::table(const Value& value) const {
  // Old npm manifests write an empty table as [].
  if (!value.is_list() || !value.items.empty()) expect(value, Value::Kind::mapping, "a table of keys and values");
  return value.items;
}

std::span<const Value> Document::list(const Value& value) const {
  expect(value, Value::Kind::list, "a list");
  return value.items;
}

const std::string& Document::text(const Value& value) const {
  expect(value, Value::Kind::string, "a string");
  return value.text;
}

void Document::read_members(const Value& patterns, std::string_view directory, Workspace& workspace) const {
  read_patterns(patterns, directory, workspace, false);
}

void Document::read_exclusions(const Value& patterns, std::string_view directory, Workspace& workspace) const {
  read_patterns(patterns, directory, workspace, true);
}

void Document::reject(const Value& value, std::string message, std::string hint) const {
  const Place place = value.key_place.line != 0 ? value.key_place : value.place;
  throw Error(Exit::bad_input, {problem_at(file(), place, std::move(message), std::move(hint))});
}

void Document::expect(const Value& value, Value::Kind kind, std::string_view wanted) const {
  if (value.is_null() || value.kind == kind) return;
  reject(value, value.key.empty() ? concat("expected ", wanted) : concat(in_quotes(value.key), " must be ", wanted));
}

void Document::read_patterns(const Value& patterns, std::string_view directory, Workspace& workspace,
                             bool excluding) const {
  for (const Value& item : list(patterns)) {
    const std::string_view pattern = text(item);
    const bool negated = pattern.starts_with('!');
    try {
      if (excluding || negated) {
        workspace.exclude(directory, pattern.substr(negated ? 1 : 0));
      } else {
        workspace.include(directory, pattern);
      }
    } catch (const Error& error) {
      reject(item, concat("the pattern ", in_quotes(pattern), " cannot be read"), error.problems().front().hint);
    }
  }
}

Digest digest_value(const Value& value, const ValueFilter& leave_out) {
  Sha256 hash;
  std::vector<std::string_view> keys;
  hash_value(hash, value, keys, leave_out);
  return hash.digest();
}

ValueFilter without_keys(std::vector<std::string_view> keys) {
  return [keys = std::move(keys)](const std::vector<std::string_view>& at, const Value& /*value*/) {
    return at.size() == 1 && std::ranges::find(keys, at[0]) != keys.end();
  };
}

std::vector<JsonString> json_strings(const SourceFile& file) {
  const std::vector<Token> tokens = tokenize(file.text, {line_quotes_at});
  std::vector<JsonString> strings;
  std::vector<std::string_view> keys = {"", ""};
  const LineCounter lines(file.text);
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("{")) keys.emplace_back();
    if (token.is("}") && keys.size() > 2) keys.pop_back();
    if (!token.is_string()) continue;
    if (tokens[at + 1].is(":")) {
      keys.back() = token.text;
    } else {
      strings.push_back({std::string(token.text), std::string(keys.back()), std::string(keys[keys.size() - 2]),
                         lines.place_of(token.offset), token.offset});
    }
  }
  return strings;
}

std::string as_plain_json(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(plain, [](char byte) { return byte != '\n'; }, ' ');
  const std::vector<Token> tokens = tokenize(text, {plain_quotes_at});
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is(",") && at + 1 < tokens.size() && tokens[at + 1].closes()) continue;
    const std::string_view written = text.substr(token.offset, token.text.size() + (token.is_string() ? 2 : 0));
    plain.replace(token.offset, written.size(), written);
  }
  return plain;
}

}  // namespace ciplan::ecosystems
