#include "support/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <numeric>

namespace ciplan {
namespace {

// Swapping two neighbours counts as one edit, since that is the commonest slip.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> older(to.size() + 1);
  std::vector<size_t> previous(to.size() + 1);
  std::vector<size_t> current(to.size() + 1);
  std::iota(previous.begin(), previous.end(), size_t{0});
  for (size_t i = 1; i <= from.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replaced = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(current);
  }
  return previous.back();
}

// Besides C0 and C1: line separators, and the marks that reverse the direction of text.
bool is_control(std::string_view character) {
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(character[at]); };
  if (character.size() == 1) return byte(0) < 0x20 || byte(0) == 0x7f;
  if (character.size() == 2) return byte(0) == 0xc2 && byte(1) < 0xa0;
  if (byte(0) != 0xe2) return false;
  return (byte(1) == 0x80 && byte(2) >= 0xa8 && byte(2) <= 0xae) ||
         (byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9);
}

void append_escaped(std::string& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const char byte : bytes) {
    const auto code = static_cast<uint8_t>(byte);
    out += concat("\\x", digits[code / 16U], digits[code % 16U]);
  }
}

// A path is the standard library's one converter that is not deprecated. Text that is not UTF-16 is left as it is.
std::string from_utf16(std::string_view bytes) {
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  try {
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::runtime_error&) {
    return std::string(bytes);
  }
}

// The length of the character that starts the text, and its code point. The length is 0 if it is not UTF-8.
std::pair<size_t, int32_t> first_code_point(std::string_view text) {
  int32_t code_point = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  return {length > 0 ? static_cast<size_t>(length) : 0, code_point};
}

}  // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string join_some(const std::vector<std::string>& parts, size_t most) {
  if (parts.size() <= most) return join(parts, ", ");
  const std::vector<std::string> first(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(most));
  return concat(join(first, ", "), " and ", parts.size() - most, " more");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string out(text);
  for (char& letter : out) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char digit) { return digit >= '0' && digit <= '9'; });
}

std::string counted(size_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<uint8_t>(text[0]) < 0x80) return 1;
  return first_code_point(text).first;
}

size_t character_width(std::string_view character) {
  return static_cast<size_t>(utf8proc_charwidth(first_code_point(character).second));
}

std::string shorten(std::string_view text, size_t width) {
  size_t kept = 0;
  size_t characters = 0;
  for (size_t at = 0; at < text.size(); at += std::max<size_t>(1, utf8_length(text.substr(at)))) {
    if (characters + 3 <= width) kept = at;
    if (++characters > width) return concat(text.substr(0, kept), std::string(std::min<size_t>(width, 3), '.'));
  }
  return std::string(text);
}

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  bool leading = true;  // The runner skips Unicode blanks too, so only ASCII ends the leading part.
  while (!text.empty()) {
    const size_t length = utf8_length(text);
    const std::string_view character = text.substr(0, std::max<size_t>(1, length));
    const bool command = text.starts_with("##[") || (leading && text.starts_with("::"));
    if (length == 0 || command || is_control(character)) {
      append_escaped(out, character);
      leading = false;
    } else {
      out += character;
      leading = leading && (length > 1 || character == " ");
    }
    text.remove_prefix(character.size());
  }
  return out;
}

std::string in_quotes(std::string_view text) { return concat('\'', printable(shorten(text, 200)), '\''); }

std::string shell_word(std::string_view text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 ||
           std::string_view("./_-@=:,+").find(byte) != std::string_view::npos;
  });
  if (is_plain) return std::string(text);
  if (printable(text) == text) return concat('\'', replace_all(text, "'", "'\\''"), '\'');
  return concat("$'", printable(replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'")), '\'');
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  const std::string typed = lowercase(wrong.substr(0, 64));
  const std::string* nearest = nullptr;
  size_t limit = std::max<size_t>(2, (typed.size() / 3) + 2);
  for (const std::string& name : names) {
    if (name.size() >= typed.size() + limit || typed.size() >= name.size() + limit) continue;
    const size_t distance = edit_distance(typed, lowercase(name));
    if (distance < limit && distance < std::max(name.size(), typed.size())) {
      limit = distance;
      nearest = &name;
    }
  }
  if (nearest == nullptr && typed.size() >= 3) {
    const auto shares_start = [&](const std::string& name) {
      return name.size() >= 3 && (name.starts_with(typed) || typed.starts_with(name));
    };
    if (const auto found = std::ranges::find_if(names, shares_start); found != names.end()) nearest = &*found;
  }
  if (nearest != nullptr) return concat("did you mean ", in_quotes(*nearest), '?');
  return printable(concat("choose from: ", join_some(names, 12)));
}

bool is_wide_text(std::string_view bytes) { return bytes.substr(0, 4).find('\0') != std::string_view::npos; }

std::string decode_text(std::string_view bytes) {
  const bool is_from_windows = bytes.starts_with("\xff\xfe") && !bytes.substr(2).starts_with('\0');
  std::string text = is_from_windows ? from_utf16(bytes) : std::string(bytes);
  if (is_wide_text(text)) return text;
  while (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark that `copy` adds on Windows.
  if (text.find('\r') == std::string::npos) return text;
  for (const std::string_view line_end : {"\r\r\n", "\r\n", "\r"}) text = replace_all(text, line_end, "\n");
  return text;
}

}  // namespace ciplan
