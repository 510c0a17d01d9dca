#include "app/steps/given_paths.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "git/history/diff.h"
#include "support/paths.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::app {
namespace {

namespace fs = std::filesystem;

std::string with_slashes(std::string_view path) {
  return system::backslash_separates_paths ? replace_all(path, "\\", "/") : std::string(path);
}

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
  std::vector<std::string> readings = {with_slashes(line)};
  if (std::string tidy = replace_all(trim(line), "\\", "/"); tidy != readings[0]) readings.push_back(std::move(tidy));
  return readings;
}

// Of a list that a shell, a CSV file or a JSON array would hold.
std::vector<std::string> words_of(std::string line) {
  std::ranges::replace_if(
      line, [](char letter) { return std::string_view("\t,\"'").find(letter) != std::string_view::npos; }, ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty() && word != "[" && word != "]") words.emplace_back(word);
  }
  return words;
}

fs::path real_top(const Checkout& checkout) {
  std::error_code failed;
  return fs::canonical(checkout.top(), failed);
}

fs::file_status status_on_disk(const fs::path& path) {
  std::error_code absent;
  return fs::symlink_status(path, absent);
}

// Links to directories are followed, since git knows a file only by its real path.
std::optional<std::string> below_top(const fs::path& top, const fs::path& path) {
  std::error_code failed;
  const bool names_directory = !path.has_filename() || path.filename() == "." || path.filename() == "..";
  const fs::path real = names_directory ? fs::weakly_canonical(path, failed)
                                        : fs::weakly_canonical(path.parent_path(), failed) / path.filename();
  const fs::path relative = (failed ? path.lexically_normal() : real).lexically_relative(top);
  return relative.empty() ? std::nullopt : normalize_path(relative.generic_string());
}

// A path of a list is from the top, or absolute.
std::optional<std::string> listed_path(std::string_view top, const std::string& written) {
  const bool may_have_drive = written.find(':') == 1;
  if (!written.starts_with('/') && !(may_have_drive && fs::path(written).has_root_name()))
    return normalize_path(written);
  if (!fs::path(top).is_absolute()) return std::nullopt;
  return is_within(written, top) ? normalize_path(path_below(written, top)) : below_top(top, written);
}

size_t existing_segments(fs::path directory, const fs::path& relative) {
  size_t count = 0;
  for (const fs::path& segment : relative) {
    directory /= segment;
    if (!fs::exists(status_on_disk(directory))) break;
    ++count;
  }
  return count;
}

std::optional<std::string> find_operand(const Checkout& checkout, const std::string& operand) {
  if (checkout.top().empty()) return normalize_path(with_slashes(operand));
  const fs::path top = real_top(checkout);
  std::error_code failed;
  const fs::path here = fs::current_path(failed);
  if (failed || !below_top(top, here)) {
    const std::optional<std::string> from_top = below_top(top, top / operand);
    const bool only_from_here = !failed && (!from_top || existing_segments(top, operand) == 0);
    const std::optional<std::string> from_here = only_from_here ? below_top(top, here / operand) : std::nullopt;
    return from_here ? from_here : from_top;
  }
  const bool says_here = *fs::path(operand).begin() == "." || *fs::path(operand).begin() == "..";
  const bool prefers_top = !says_here && existing_segments(top, operand) > existing_segments(here, operand);
  return below_top(top, (prefers_top ? top : here) / operand);
}

ChangedPath path_as_on_disk(const Checkout& checkout, const std::string& path) {
  const fs::file_status status =
      checkout.top().empty() ? fs::file_status() : status_on_disk(join_path(checkout.top(), path));
  const FileMode unless_link = fs::is_directory(status) ? FileMode::submodule : FileMode::file;
  const bool is_link = fs::is_symlink(status) || checkout.links_as_files()->has(path);
  return git::changed_path(path, std::nullopt, is_link ? FileMode::symlink : unless_link);
}

// A file in a submodule reaches this repository as a move of the submodule.
std::string outside_submodules(const Checkout& checkout, const std::string& path) {
  std::string_view outermost = path;
  for (std::string_view above = parent_directory(path); !above.empty(); above = parent_directory(above)) {
    if (!checkout.top().empty() && fs::exists(status_on_disk(concat(checkout.top(), '/', above, "/.git"))))
      outermost = above;
  }
  return std::string(outermost);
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
    for (const std::string& written : nul_separated ? std::vector{with_slashes(entry)} : readings_of(entry)) {
      std::optional<std::string> path = listed_path(top, written);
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

std::vector<Problem> add_joined_paths(ChangedPaths& paths, const std::function<bool(const std::string& path)>& exists) {
  ChangedPaths added;
  std::vector<std::string> lines;
  for (const ChangedPath& listed : paths) {
    if (listed.path.find_first_of(" \t,") == std::string::npos || exists(listed.path)) continue;
    const std::vector<std::string> words = words_of(listed.path + (listed.is_file ? "" : "/"));
    const auto has_directory = [](const std::string& word) { return word.find('/') != std::string::npos; };
    if (words.size() < 2 || (std::ranges::count_if(words, has_directory) < 2 && std::ranges::none_of(words, exists)))
      continue;
    lines.push_back(in_quotes(listed.path));
    for (const std::string& word : words) {
      if (const std::optional<std::string> path = normalize_path(word); path && !path->empty())
        added.push_back({.path = *path, .is_file = !word.ends_with('/'), .is_submodule = word.ends_with('/')});
    }
  }
  std::ranges::move(added, std::back_inserter(paths));
  if (lines.empty()) return {};
  return {{concat(join_some(lines, 3), " may be several paths, so each word counts as one too"),
           "write one path to a line, or give -z to have each taken as it is"}};
}

std::string path_from_top(const Checkout& checkout, const std::string& operand) {
  if (operand.empty()) throw Error(Exit::bad_input, "a path is empty", "write '.' for the current directory");
  if (std::optional<std::string> path = find_operand(checkout, operand)) return std::move(*path);
  throw Error(Exit::bad_input, concat(in_quotes(operand), " is outside the repository"),
              "give a path from the current directory, or from the repository's top");
}

bool operand_exists(const Checkout& checkout, const std::string& operand) {
  const std::optional<std::string> path = operand.empty() ? std::nullopt : find_operand(checkout, operand);
  return path && !checkout.top().empty() && fs::exists(status_on_disk(real_top(checkout) / *path));
}

ChangedPaths paths_of_operands(const Checkout& checkout, const std::vector<std::string>& operands) {
  ChangedPaths changed;
  for (const std::string& operand : operands) {
    const std::string path = outside_submodules(checkout, path_from_top(checkout, operand));
    ChangedPath single = path_as_on_disk(checkout, path);
    if (!path.empty() && !single.is_submodule && !with_slashes(operand).ends_with('/')) {
      changed.push_back(std::move(single));
      continue;
    }
    const size_t before = changed.size();
    for (const ListedFile& file :
         checkout.top().empty() ? std::span<const ListedFile>() : checkout.files(std::nullopt)->below(path))
      changed.push_back(path_as_on_disk(checkout, file.path));
    if (changed.size() == before && !path.empty())
      changed.push_back(git::changed_path(path, std::nullopt, FileMode::submodule));
  }
  git::sort_and_unite(changed);
  return changed;
}

}  // namespace ciplan::app
