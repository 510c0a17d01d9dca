// Building, splitting and printing text. Anything that came from a user or a repository goes through
// `printable` or `in_quotes` before it becomes part of a message.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, char part) { out += part; }
void append(std::string& out, std::integral auto part) { out += std::to_string(part); }

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

// Lets a hash table of strings be searched with a view.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

std::string join(const std::vector<std::string>& parts, std::string_view separator);

// The first `most` parts with commas between, then "and 7 more".
std::string join_some(const std::vector<std::string>& parts, size_t most);

// Keeps empty parts: "a//b" has three.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool is_digits(std::string_view text);

// "1 job", "2 jobs".
std::string counted(size_t count, std::string_view noun);

// The length of the UTF-8 character that starts the text, or 0 if it starts with none.
size_t utf8_length(std::string_view text);

// Its columns on a terminal: two for East Asian scripts and emoji, and none for a combining accent.
size_t character_width(std::string_view character);

// At most `width` characters, the last three being "..." if any were cut.
std::string shorten(std::string_view text, size_t width);

// One line that no terminal or CI runner obeys: control characters, bytes that are not UTF-8 and the
// marks of workflow commands become \xNN. Applying it twice changes nothing more.
std::string printable(std::string_view text);

// Printable, of bounded length, between single quotes.
std::string in_quotes(std::string_view text);

// Printable, and quoted if need be, so that a shell takes it as this one word.
std::string shell_word(std::string_view text);

// "did you mean 'x'?" if a name is close to `wrong`, otherwise a list of the names. Empty without names.
std::string suggest(std::string_view wrong, const std::vector<std::string>& names);

// A text file as UTF-8 with line feeds. It may be the UTF-16 that Windows writes. Other wide text is left as it is.
std::string decode_text(std::string_view bytes);

// Whether it starts as text in UTF-16 or UTF-32 does.
bool is_wide_text(std::string_view bytes);

}  // namespace ciplan
