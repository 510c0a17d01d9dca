#include "formats/json_output.h"

#include <algorithm>
#include <array>

#include "support/files.h"
#include "support/sha256.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool is_ascii(std::string_view text) {
  uint8_t bits = 0;
  for (const char byte : text) bits |= static_cast<uint8_t>(byte);
  return bits < 0x80;
}

std::string hex_of(char byte) { return to_hex(std::array{static_cast<uint8_t>(byte)}); }

std::string as_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = utf8_length(text);
    if (length == 0) out += "\\x" + hex_of(text[0]);
    out += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

// Before the library: it refuses a byte that is not UTF-8, and git's paths may hold any.
void escape_stray_bytes(Json& value) {
  if (auto* text = value.get_ptr<Json::string_t*>()) {
    if (!is_ascii(*text)) *text = as_utf8(*text);
  } else if (auto* items = value.get_ptr<Json::array_t*>()) {
    for (Json& item : *items) escape_stray_bytes(item);
  } else if (auto* members = value.get_ptr<Json::object_t*>()) {
    for (auto& member : *members) escape_stray_bytes(member.second);
    if (std::ranges::all_of(*members, [](const auto& member) { return is_ascii(member.first); })) return;
    Json renamed;
    for (auto& [key, member] : *members) add_member(renamed, as_utf8(key), std::move(member));
    value = std::move(renamed);
  }
}

// After the library: it leaves `##[`, DEL and the C1 controls as they are. They can only be in strings.
std::string escape_commands(std::string text) {
  if (text.find("##[") != std::string::npos) text = replace_all(text, "##[", "\\u0023#[");
  if (text.find('\x7f') != std::string::npos) text = replace_all(text, "\x7f", "\\u007f");
  if (text.find('\xc2') == std::string::npos) return text;
  for (char last = '\x80'; last != '\xa0'; ++last)
    text = replace_all(text, concat('\xc2', last), "\\u00" + hex_of(last));
  return text;
}

// The library puts blanks after colons only where it breaks lines too. No line feed is inside a string.
std::string join_lines(std::string text) {
  auto kept = text.begin();
  for (const char byte : text) {
    if (byte != '\n') {
      *kept++ = byte;
    } else if (kept[-1] == ',') {
      *kept++ = ' ';
    }
  }
  text.erase(kept, text.end());
  return text;
}

}  // namespace

std::string json_text(Json value, JsonLayout layout) {
  escape_stray_bytes(value);
  if (layout == JsonLayout::spaced) return escape_commands(join_lines(value.dump(0)));
  return escape_commands(value.dump(layout == JsonLayout::indented ? 2 : -1));
}

std::string json_text(const Value& value, JsonLayout layout) { return json_text(json_of(value), layout); }

std::string json_string(std::string_view text) { return json_text(Json(text)); }

Json json_of(const Value& value) {
  if (value.is_null()) return nullptr;
  if (value.kind == Value::Kind::boolean) return value.is_true();
  if (value.kind == Value::Kind::number) return Json::parse(value.text);
  if (value.kind == Value::Kind::string) return value.text;
  Json json = value.is_list() ? Json::array() : Json::object();
  for (const Value& item : value.items) {
    if (value.is_list()) {
      json.push_back(json_of(item));
    } else {
      add_member(json, item.key, json_of(item));
    }
  }
  return json;
}

void add_member(Json& object, std::string_view key, Json value) {
  constexpr size_t usual_members = 12;
  if (object.is_null()) object = Json(Json::value_t::object);
  auto& members = object.get_ref<Json::object_t&>();
  if (members.size() == members.capacity()) {
    // Left to grow by itself the vector would copy every value, since its keys are const.
    Json::object_t grown;
    grown.reserve(std::max(usual_members, 2 * members.size()));
    for (auto& member : members) grown.emplace_back(member.first, std::move(member.second));
    members.swap(grown);
  }
  members.emplace_back(key, std::move(value));
}

JsonDocument::JsonDocument(std::string name, std::string way_out, JsonLayout layout)
    : name_(std::move(name)), way_out_(std::move(way_out)), is_compact_(layout == JsonLayout::compact) {
  text_.reserve(4096);  // Doubling then ends at the limit, and not at nearly twice that.
  write("{");
}

void JsonDocument::open(std::string_view key, std::string_view brackets) {
  start_item(key);
  write(brackets.substr(0, 1));
  closers_ += brackets[1];
}

void JsonDocument::close() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (!text_.ends_with('{') && !text_.ends_with('[')) start_line();
  write({&closer, 1});
}

void JsonDocument::add(std::string_view key, Json value) {
  start_item(key);
  write(json_text(std::move(value), is_compact_ ? JsonLayout::compact : JsonLayout::spaced));
}

std::string JsonDocument::finish() {
  while (!closers_.empty()) close();
  start_line();
  return std::move(text_);
}

void JsonDocument::start_item(std::string_view key) {
  if (!text_.ends_with('{') && !text_.ends_with('[')) write(",");
  start_line();
  if (closers_.ends_with('}')) write(json_string(key) + (is_compact_ ? ":" : ": "));
}

void JsonDocument::start_line() {
  if (!is_compact_) write('\n' + std::string(2 * closers_.size(), ' '));
}

void JsonDocument::write(std::string_view text) {
  if (text_.size() + text.size() > max_file_bytes)
    throw Error(Exit::bad_input, concat(name_, " would pass the limit of ", max_file_bytes >> 20U, " MiB"), way_out_);
  text_ += text;
}

}  // namespace ciplan
