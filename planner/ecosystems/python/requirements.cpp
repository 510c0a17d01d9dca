#include "ecosystems/python/python.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_python_name_byte(char byte) {
  return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '-' || byte == '_' || byte == '.';
}

// What follows an option of pip, as in "-r x", "-rx" and "--requirement=x".
std::optional<std::string_view> pip_option(std::string_view line, std::string_view brief, std::string_view full) {
  if (line.starts_with(brief)) return trim(line.substr(brief.size()));
  if (line.starts_with(full) && line.size() > full.size()) return trim(line.substr(full.size() + 1));
  return std::nullopt;
}

// Hatch and PDM have placeholders for the project's directory.
std::optional<std::string> python_location(std::string_view directory, std::string_view written) {
  std::string path(trim(written.substr(0, written.find_first_of(";#["))));
  for (const std::string_view root : {"file:///${PROJECT_ROOT}", "file://${PROJECT_ROOT}", "{root:uri}", "file://."}) {
    if (path.starts_with(root)) path.replace(0, root.size(), ".");
  }
  if (path.starts_with("file:")) path.erase(0, 5);
  return local_path(directory, replace_all(replace_all(path, "%20", " "), "{root:parent:uri}", ".."));
}

std::string_view without_pip_comment(std::string_view line) {
  if (line.starts_with('#')) return {};
  line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
  return line.ends_with('\\') ? trim(line.substr(0, line.size() - 1)) : line;
}

// pip takes a path from where it is run, which may be the file's folder or one above the package.
void find_start(const Tree& tree, const SourceFile& file, std::string_view directory, Requirement& requirement) {
  const auto exists = [&](const std::string& path) { return tree.has(path) || !tree.below(path).empty(); };
  if (!requirement.path || !is_within(*requirement.path, directory) || exists(*requirement.path)) return;
  const std::string written(path_below(*requirement.path, directory));
  for (std::string_view start = parent_directory(file.name);; start = parent_directory(start)) {
    const bool found = exists(join_path(start, written));
    if (found) requirement.path = join_path(start, written);
    if (found || start.empty()) return;
  }
}

}  // namespace

std::string normalize_python_name(std::string_view name) {
  std::string normal;
  for (const char character : lowercase(name)) {
    const bool separator = character == '-' || character == '_' || character == '.';
    if (!separator || !normal.ends_with('-')) normal += separator ? '-' : character;
  }
  return normal;
}

std::vector<std::string> extras_asked_by(std::string_view text) {
  const size_t open = text.find_first_of("[;");
  if (open == std::string_view::npos || text[open] != '[') return {};
  std::vector<std::string> extras;
  for (const std::string_view extra : split(text.substr(open + 1, text.find(']') - open - 1), ',')) {
    extras.push_back(normalize_python_name(trim(extra)));
  }
  return extras;
}

void add_python_requirement(const SourceFile& file, Place place, std::string_view text, const Requirement& pattern,
                            Manifest& manifest) {
  text = trim(text);
  const std::optional<std::string_view> editable = pip_option(text, "-e", "--editable");
  if (editable) text = *editable;
  if (text.empty()) return;
  const std::string_view name =
      text.substr(0, static_cast<size_t>(std::ranges::find_if_not(text, is_python_name_byte) - text.begin()));
  std::string_view rest = trim(text.substr(name.size()));
  if (rest.starts_with('[')) rest = trim(rest.substr(std::min(rest.find(']'), rest.size() - 1) + 1));

  Requirement requirement{"", pattern.purpose, file.name, place};
  requirement.of_extra = pattern.of_extra;
  requirement.extras = extras_asked_by(text);
  const bool named = !name.empty() && std::isalnum(static_cast<uint8_t>(name[0])) != 0;
  if (named && rest.starts_with('@')) {
    requirement.name = normalize_python_name(name);
    requirement.path = python_location(manifest.directory, rest.substr(1));
  } else if (named && !editable && (rest.empty() || rest.find_first_of("<>=!~;(") == 0 || rest.starts_with("--"))) {
    requirement.name = normalize_python_name(name);
  } else if (editable || text.starts_with('.') || text.find_first_of("/\\") != std::string_view::npos) {
    requirement.path = python_location(manifest.directory, text);
    if (const size_t egg = text.find("egg="); egg != std::string_view::npos) {
      requirement.name = normalize_python_name(text.substr(egg + 4, text.find_first_of("&[ ", egg) - egg - 4));
    }
  } else {
    throw Error(Exit::bad_input, {problem_at(file, place, concat(in_quotes(text), " is not a Python requirement"),
                                             "write one as 'name', 'name>=1.0' or 'name @ URL'")});
  }
  manifest.requirements.push_back(std::move(requirement));
}

void add_requirements_file(const Tree& tree, const std::string& path, const Requirement& pattern, Manifest& manifest) {
  std::vector<std::string> files = {path};
  for (size_t next = 0; next < files.size(); ++next) {
    if (!tree.has(files[next])) {
      note_unknown_requirements(
          manifest, pattern.purpose,
          {concat("the requirements file ", in_quotes(files[next]), " is not in the repository"), "", manifest.path});
      continue;
    }
    const SourceFile& file = tree.read(files[next]);
    uint32_t number = 0;
    bool continued = false;
    for (const std::string_view whole : split(file.text, '\n')) {
      ++number;
      if (std::exchange(continued, trim(whole).ends_with('\\') && !trim(whole).starts_with('#'))) continue;
      const std::string_view line = without_pip_comment(trim(whole));
      const auto included = pip_option(line, "-r", "--requirement");
      if (const auto named = included ? included : pip_option(line, "-c", "--constraint")) {
        add_outside_path(manifest, parent_directory(file.name), *named,
                         {.name = "",
                          .purpose = pattern.purpose,
                          .file = file.name,
                          .place = {number, 1},
                          .form = Requirement::Form::files});
      }
      if (included) {
        const std::optional<std::string> other = local_path(parent_directory(file.name), *included);
        if (other && std::ranges::find(files, *other) == files.end()) files.push_back(*other);
      } else if (!line.starts_with('-') || pip_option(line, "-e", "--editable")) {
        const size_t before = manifest.requirements.size();
        add_python_requirement(file, {number, 1}, line, pattern, manifest);
        if (manifest.requirements.size() != before)
          find_start(tree, file, manifest.directory, manifest.requirements.back());
      }
    }
  }
}

}  // namespace ciplan::ecosystems
