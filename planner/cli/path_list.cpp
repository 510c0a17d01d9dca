#include "cli/path_list.h"

#include <optional>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// The C-style quoting of `git diff --name-only`.
std::optional<std::string> unquote(std::string_view line) {
  if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) return std::nullopt;
  line = line.substr(1, line.size() - 2);
  constexpr std::string_view letters = "abfnrtv\"\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\"\\";
  std::string path;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view octal = line.substr(at + 1, 3);
    if (line[at] != '\\' || octal.empty()) {
      path += line[at];
    } else if (octal.size() == 3 && octal.find_first_not_of("01234567") == std::string_view::npos) {
      path += static_cast<char>(std::stoi(std::string(octal), nullptr, 8));
      at += 3;
    } else if (const size_t letter = letters.find(octal[0]); letter != std::string_view::npos) {
      path += meanings[letter];
      ++at;
    } else {
      return std::nullopt;
    }
  }
  return path;
}

// A line with stray blanks or backslashes is more likely mistyped than a real name. Both readings
// count, since taking the wrong one alone could skip work.
std::vector<std::string> readings_of(std::string_view line) {
  if (std::optional<std::string> quoted = unquote(trim(line))) return {std::move(*quoted)};
  std::vector<std::string> readings = {std::string(line)};
  if (std::string tidy = replace_all(trim(line), "\\", "/"); tidy != line) readings.push_back(std::move(tidy));
  return readings;
}

}  // namespace

ChangedPaths parse_path_list(std::string_view name, std::string_view bytes, bool nul_separated, std::string_view top) {
  const SourceFile file{std::string(name), nul_separated ? std::string(bytes) : decode_text(bytes)};
  const bool has_nul = file.text.find('\0') != std::string::npos;
  if (has_nul && !nul_separated)
    throw Error(Exit::bad_input, concat(name, " holds NUL bytes"), "add -z for the output of 'git diff -z'");
  if (nul_separated && !has_nul && file.text.ends_with('\n'))
    throw Error(Exit::bad_input, concat(name, " holds lines, but -z was given"), "leave -z out");
  ChangedPaths paths;
  uint32_t number = 0;
  for (const std::string_view entry : split(file.text, nul_separated ? '\0' : '\n')) {
    ++number;
    if (nul_separated ? entry.empty() : trim(entry).empty()) continue;
    for (const std::string& written : nul_separated ? std::vector{std::string(entry)} : readings_of(entry)) {
      const bool below_top = top.starts_with('/') && is_within(written, top);
      std::optional<std::string> path = normalize_path(below_top ? path_below(written, top) : written);
      if (!path || path->empty()) {
        throw Error(Exit::bad_input,
                    {problem_at(file, {nul_separated ? 0 : number, 1},
                                concat(in_quotes(written), " is not a path inside the repository"),
                                "write paths from its top, as 'git diff --name-only --no-renames' does")});
      }
      // To the engine, a submodule is just that: a directory in which anything may have changed.
      paths.push_back(
          {.path = std::move(*path), .is_file = !written.ends_with('/'), .is_submodule = written.ends_with('/')});
    }
  }
  return paths;
}

}  // namespace ciplan::cli
