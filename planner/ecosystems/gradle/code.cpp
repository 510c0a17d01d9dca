#include "ecosystems/gradle/code.h"

#include <algorithm>
#include <cctype>

#include "formats/limits.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t longest_interpolation = 2000;

bool is_name_byte(char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_'; }

size_t name_length(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_name_byte) - text.begin());
}

// Of the `${...}` that starts the text, or 0 if nothing closes it. The strings in it have balanced braces too.
size_t interpolation_length(std::string_view text) {
  size_t depth = 0;
  for (size_t at = 1; text.starts_with("${") && at < std::min(text.size(), longest_interpolation); ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at + 1;
  }
  return 0;
}

// Of the string that starts the text, with its quotes. 0 if nothing closes it.
size_t quoted_length(std::string_view text, std::string_view quotes, bool has_escapes, bool interpolates) {
  for (size_t at = quotes.size(); at < text.size() && (quotes.size() > 1 || text[at] != '\n');) {
    const std::string_view rest = text.substr(at);
    // The last three of a row of quotes close it.
    if (rest.starts_with(quotes) && (quotes.size() == 1 || !rest.substr(1).starts_with(quotes)))
      return at + quotes.size();
    at += has_escapes && rest[0] == '\\' ? 2 : std::max<size_t>(interpolates ? interpolation_length(rest) : 0, 1);
  }
  return 0;
}

size_t block_comment_length(std::string_view text, bool nests) {
  size_t at = 2;
  for (size_t depth = 1; depth != 0 && at < text.size(); ++at) {
    const bool opens = nests && text.substr(at).starts_with("/*");
    if (!opens && !text.substr(at).starts_with("*/")) continue;
    depth = opens ? depth + 1 : depth - 1;
    ++at;
  }
  return at;
}

bool names_root_directory(std::string_view code) {
  return code.find("rootDir") != none || code.find("rootProject.projectDir") != none ||
         code.find("settingsDir") != none;
}

bool is_mark_in(const Token& token, std::string_view marks) {
  return token.kind == Token::Kind::mark && !token.text.empty() && marks.find(token.text[0]) != none;
}

}  // namespace

Code::Code(const SourceFile& file) : file_(file), whole_(*this) {
  refuse_large_or_wide_text(file);
  lines_.emplace(file.text);
  read(file.text);
  find_constants();
}

Code::Code(const Code& outer, std::string_view part) : file_(outer.file_), whole_(outer.whole_) { read(part); }

void Code::read(std::string_view text) {
  const bool is_kotlin = file_.name.ends_with(".kt") || file_.name.ends_with(".kts");
  const bool is_groovy = !is_kotlin && !file_.name.ends_with(".java");
  std::vector<size_t> open;
  for (size_t length = 0; !text.empty(); text.remove_prefix(std::min(length, text.size()))) {
    const char byte = text[0];
    const auto offset = static_cast<size_t>(text.data() - file_.text.data());
    length = byte == '\\' ? 2 : 1;
    if (byte == ' ' || byte == '\t' || byte == '\\') continue;
    if (text.starts_with("//") || text.starts_with("#!") || text.starts_with("/*")) {
      length = text[1] == '*' ? block_comment_length(text, is_kotlin) : text.find('\n');
      continue;
    }
    const bool starts_regex = is_groovy && byte == '/' && is_mark_in((*this)[size() - 1], "~(,=:[");
    const bool is_long = text.starts_with(R"(""")") || (is_groovy && text.starts_with("'''"));
    if (byte == '"' || byte == '\'' || byte == '`' || starts_regex) {
      const size_t quotes = is_long ? 3 : 1;
      length =
          quoted_length(text, text.substr(0, quotes), !(is_kotlin && is_long), byte == '"' && (is_kotlin || is_groovy));
      add({Token::Kind::string, text.substr(quotes, length == 0 ? 0 : length - (2 * quotes)), offset}, open);
      if (length == 0 && !starts_regex) reject(size() - 1, "this string is not closed");
      length = std::max<size_t>(length, 1);
      continue;
    }
    length = std::max<size_t>(name_length(text), 1);
    add({is_name_byte(byte) ? Token::Kind::word : Token::Kind::mark, text.substr(0, length), offset}, open);
  }
  if (!open.empty()) reject(open.back(), "this bracket is not closed");
}

// Drops each line feed that does not end a statement.
void Code::add(Token token, std::vector<size_t>& open) {
  const Token last = (*this)[size() - 1];
  if (token.is("\n")) {
    const bool is_in_list = !open.empty() && !tokens_[open.back()].is("{");
    if (is_in_list || is_mark_in(last, "\n,.=+&|?:<")) return;
  } else if (token.is(";")) {
    token.text = "\n";
  } else if (last.is("\n") && is_mark_in(token, ".?{")) {
    tokens_.pop_back();
    closers_.pop_back();
  }
  tokens_.push_back(token);
  closers_.push_back(size() - 1);
  if (token.opens()) open.push_back(size() - 1);
  if (open.size() > limits::nesting)
    reject(size() - 1, concat("brackets are nested deeper than the limit of ", limits::nesting));
  if (!token.closes()) return;
  const size_t kind = std::string_view(")]}").find(token.text);
  const bool has_opener = !open.empty() && std::string_view("([{").find(tokens_[open.back()].text) == kind;
  if (!has_opener) reject(size() - 1, "this bracket closes nothing");
  closers_[open.back()] = size() - 1;
  open.pop_back();
}

void Code::find_constants() {
  for (size_t at = 0; at < size(); ++at) {
    const Code& code = *this;
    if (code[at].kind != Token::Kind::word || !(is_assigned(at) || (code[at + 1].is("+") && is_assigned(at + 1))))
      continue;
    const auto [constant, is_first] = constants_.try_emplace(code[at].text);
    const bool is_plain = is_one_of(at - 1, {"def", "val", "String", "final"}) && code[at + 2].is_string() &&
                          end_of_statement(at + 2) == at + 3 && code[at + 2].text.find('$') == none;
    constant->second = is_first && is_plain ? std::optional(code[at + 2].text) : std::nullopt;
  }
}

const Token& Code::operator[](size_t at) const {
  static const Token nothing = {Token::Kind::mark, "", 0};
  return at < size() ? tokens_[at] : nothing;
}

bool Code::is_one_of(size_t at, std::initializer_list<std::string_view> words) const {
  return !(*this)[at].is_string() && std::ranges::count(words, (*this)[at].text) != 0;
}

size_t Code::end_of_statement(size_t at) const {
  while (at < size() && !tokens_[at].is("\n") && !tokens_[at].closes()) at = after(at);
  return at;
}

bool Code::is_assigned(size_t at) const { return (*this)[at + 1].is("=") && !is_one_of(at + 2, {"=", "~"}); }

bool Code::interpolates(size_t at) const { return (*this)[at].is_string() && file_.text[tokens_[at].offset] == '"'; }

std::optional<Text> Code::text_at(size_t at) const {
  const auto constant = [&](std::string_view name) {
    const auto found = whole_.constants_.find(name);
    return found == whole_.constants_.end() ? std::nullopt : found->second;
  };
  const Token& token = (*this)[at];
  const std::optional<std::string_view> written = token.is_string() ? token.text : constant(token.text);
  if (!written || (!token.is_string() && is_one_of(at + 1, {".", "("}))) return std::nullopt;
  Text text;
  for (std::string_view rest = *written; !rest.empty();) {
    size_t length = interpolates(at) && rest[0] == '$' ? interpolation_length(rest) : 0;
    std::string_view name = length != 0 ? trim(rest.substr(2, length - 3)) : "";
    if (length == 0 && interpolates(at) && rest[0] == '$' && name_length(rest.substr(1)) != 0) {
      // Groovy also takes the properties of `$project.rootDir`.
      const size_t first = 1 + name_length(rest.substr(1));
      const bool has_property =
          lowercase(rest.substr(0, first)).ends_with("project") && rest.substr(first).starts_with('.');
      length = has_property ? first + 1 + name_length(rest.substr(first + 1)) : first;
      name = rest.substr(1, length - 1);
    }
    const bool is_start = rest.size() == written->size();
    if (length == 0) {
      text.value += rest[0];
    } else if (is_start && names_root_directory(name)) {
      text = {".", true};
    } else if (is_start && (name == "projectDir" || name == "project.projectDir")) {
      text.value = ".";
    } else {
      text.value += constant(name).value_or(text.value.ends_with('*') ? "" : "*");
    }
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  if ((*this)[at + 1].is("+")) text.value += '*';
  return text;
}

std::vector<std::string_view> Code::parts_computed_in(size_t at) const {
  std::vector<std::string_view> parts;
  const std::string_view text = interpolates(at) ? tokens_[at].text : "";
  for (size_t start = text.find('$'); start != none; start = text.find('$', start + 1)) {
    const std::string_view rest = text.substr(start);
    if (start > 0 && text[start - 1] == '\\') continue;
    if (const size_t length = interpolation_length(rest)) {
      parts.push_back(rest.substr(2, length - 3));
      start += length - 1;
    } else {
      const auto is_in_chain = [](char byte) { return is_name_byte(byte) || byte == '.'; };
      parts.emplace_back(rest.begin() + 1, std::find_if_not(rest.begin() + 1, rest.end(), is_in_chain));
    }
  }
  return parts;
}

Place Code::place_of(size_t at) const { return whole_.lines_->place_of((*this)[at].offset); }

void Code::reject(size_t at, std::string message) const {
  throw Error(Exit::bad_input, {problem_at(file_, place_of(at), std::move(message))});
}

}  // namespace ciplan::ecosystems::gradle
