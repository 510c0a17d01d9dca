#include <algorithm>
#include <array>

#include "ecosystems/go/go.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

constexpr std::array<std::string_view, 11> go_verbs = {"module",  "go",      "toolchain", "godebug", "require", "use",
                                                       "replace", "exclude", "retract",   "tool",    "ignore"};

[[noreturn]] void reject_go_line(const SourceFile& file, Place place, std::string message) {
  throw Error(Exit::bad_input, {problem_at(file, place, std::move(message))});
}

std::vector<std::string> go_words(const SourceFile& file, std::string_view line, Place place) {
  std::vector<std::string> words;
  for (line = trim(line); !line.empty() && !line.starts_with("//"); line = trim(line)) {
    size_t length = 1;
    if (line[0] == '"' || line[0] == '`') {
      length = line.find(line[0], 1) + 1;
      if (length == 0) reject_go_line(file, place, "a quote is not closed");
      words.emplace_back(line.substr(1, length - 2));
    } else {
      if (line[0] != '(' && line[0] != ')')
        length = std::min({line.find_first_of(" \t()"), line.find("//"), line.size()});
      words.emplace_back(line.substr(0, length));
    }
    line.remove_prefix(length);
  }
  return words;
}

void read_go_file(const SourceFile& file, Manifest& manifest) {
  for (const GoDirective& directive : read_go_directives(file)) {
    const std::vector<std::string>& words = directive.words;
    const auto expect = [&](bool well_formed, std::string_view form) {
      if (!well_formed) reject_go_line(file, directive.place, concat("expected '", directive.verb, ' ', form, '\''));
    };
    if (directive.verb == "module") {
      expect(words.size() == 1, "PATH");
      manifest.name = words[0];
    } else if (directive.verb == "require") {
      expect(words.size() == 2, "MODULE VERSION");
      manifest.requirements.push_back({words[0], Purpose::build, file.name, directive.place});
      manifest.unified_requests.push_back({words[0], words[1]});
    } else if (directive.verb == "exclude" && !words.empty()) {
      manifest.unified_requests.push_back({words[0], "not " + join(words, " ")});
    } else if (directive.verb == "use") {
      expect(words.size() == 1, "DIRECTORY");
      if (!manifest.workspace) manifest.workspace.emplace();
      manifest.workspace->include(manifest.directory, words[0]);
    } else if (directive.verb == "replace") {
      const auto arrow = static_cast<size_t>(std::ranges::find(words, "=>") - words.begin());
      expect((arrow == 1 || arrow == 2) && arrow + 1 < words.size(), "MODULE [VERSION] => TARGET");
      manifest.unified_requests.push_back({words[0], join(words, " ")});
      const std::string& target = words[arrow + 1];
      const std::optional<std::string> path = local_path(manifest.directory, target);
      if (path && is_relative_path(target)) {
        manifest.redirects.emplace(words[0], Requirement{words[0], Purpose::build, file.name, directive.place, path});
      }
    }
  }
}

}  // namespace

std::vector<GoDirective> read_go_directives(const SourceFile& file) {
  std::vector<GoDirective> directives;
  std::optional<GoDirective> block;
  uint32_t number = 0;
  for (const std::string_view line : split(file.text, '\n')) {
    const Place place{++number, static_cast<uint32_t>(line.find_first_not_of(" \t") + 1)};
    std::vector<std::string> words = go_words(file, line, place);
    if (words.empty()) continue;
    const bool is_indirect = line.find("indirect", line.find("//")) != std::string_view::npos;
    if (block && words[0] == ")") {
      block.reset();
    } else if (block) {
      directives.push_back({block->verb, std::move(words), place, is_indirect});
    } else if (std::ranges::find(go_verbs, words[0]) == go_verbs.end()) {
      reject_go_line(file, place, concat(in_quotes(words[0]), " is not a directive of ", file_name(file.name)));
    } else if (words.size() == 2 && words[1] == "(") {
      block = {words[0], {}, place};
    } else if (words.size() != 3 || words[1] != "(" || words[2] != ")") {
      directives.push_back({words[0], {words.begin() + 1, words.end()}, place, is_indirect});
    }
  }
  if (block) reject_go_line(file, block->place, "this block is not closed");
  return directives;
}

std::string go_module_name(const Tree& tree, std::string_view directory) {
  try {
    for (const GoDirective& directive : *tree.parsed(join_path(directory, "go.mod"), read_go_directives)) {
      if (directive.verb == "module" && !directive.words.empty()) return directive.words[0];
    }
  } catch (const Error&) {
    return "";  // It is reported with its own module.
  }
  return "";
}

void read_go(const Tree& tree, Manifest& manifest) {
  choose_main_file(tree, {"go.mod"}, manifest);
  if (file_name(manifest.path) == "go.mod") {
    manifest.is_package = true;
    read_go_file(tree.read(manifest.path), manifest);
    if (manifest.name.empty()) reject_go_line({manifest.path, ""}, {}, "there is no 'module' line");
    const std::string_view last = file_name(manifest.name);
    const bool is_major = last != manifest.name && last.starts_with('v') && is_digits(last.substr(1));
    manifest.short_name = is_major ? file_name(parent_directory(manifest.name)) : last;
    manifest.links_program =
        tree.has(join_path(manifest.directory, "main.go")) || tree.has_folder(join_path(manifest.directory, "cmd"));
    manifest.code = {"**/*.go"};
  }
  const std::string work = join_path(manifest.directory, "go.work");
  if (tree.has(work)) read_go_file(tree.read(work), manifest);
}

}  // namespace ciplan::ecosystems
