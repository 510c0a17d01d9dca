
#include <algorithm>
#include <iterator>
#include <span>

#include "ecosystems/document.h"
#include "ecosystems/python/python.h"
#include "ecosystems/tokens.h"
#include "formats/source_text.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

std::optional<Purpose> purpose_of_setup_keyword(std::string_view keyword) {
  if (keyword == "setup_requires") return Purpose::build;
  if (keyword == "install_requires" || keyword == "extras_require") return Purpose::runtime;
  if (keyword == "tests_require") return Purpose::test;
  return std::nullopt;
}

// The paths in "file: a, b".
std::vector<std::string> setup_cfg_files(std::string_view value, const Manifest& manifest) {
  std::vector<std::string> paths;
  if (!value.starts_with("file:")) return paths;
  for (const std::string_view name : split(value.substr(5), ',')) {
    if (const auto path = local_path(manifest.directory, trim(name))) paths.push_back(*path);
  }
  return paths;
}

void read_setup_cfg_value(const Tree& tree, const SourceFile& file, Place place, std::string_view value,
                          const Requirement& pattern, Manifest& manifest) {
  if (value.starts_with("file:")) {
    for (const std::string& path : setup_cfg_files(value, manifest))
      add_requirements_file(tree, path, pattern, manifest);
  } else if (!value.starts_with("%(")) {  // That repeats another key of the section.
    add_python_requirement(file, place, value.substr(0, value.find(" #")), pattern, manifest);
  }
}

class SetupScript {
 public:
  SetupScript(const SourceFile& file, Manifest& manifest)
      : file_(file), manifest_(manifest), lines_(file.text), tokens_(tokenize(file.text, python_syntax)) {}

  void read() {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (!tokens_[at].is_string() && is_given_a_value(at)) variables_[tokens_[at].text].push_back(value_of(at));
    }
    for (size_t at = 0; at + 2 < tokens_.size(); ++at) {
      if (tokens_[at].is("setup") && tokens_[at + 1].is("(")) read_call(at + 2);
      if (tokens_[at].is_string() && file_name(tokens_[at].text).starts_with("README")) {
        if (const auto path = local_path(manifest_.directory, tokens_[at].text)) manifest_.readmes.push_back(*path);
      }
    }
    // Keywords are taken wherever they stand, since scripts also gather them in dictionaries.
    for (size_t at = 0; at + 2 < tokens_.size(); ++at) {
      const std::optional<Purpose> purpose = purpose_of_setup_keyword(tokens_[at].text);
      if (purpose && is_given_a_value(at)) read_requirements(at, *purpose);
    }
  }

 private:
  // NAME = ..., NAME += ..., NAME.append(...), "NAME": ... and ["NAME"] = ...: where the value starts, or 0.
  [[nodiscard]] size_t value_of(size_t at) const {
    const auto next_are = [&](std::initializer_list<std::string_view> marks) {
      return at + marks.size() + 1 < tokens_.size() &&
             std::ranges::equal(std::span(tokens_).subspan(at + 1, marks.size()), marks, &Token::is);
    };
    if (tokens_[at].is_string() ? next_are({":"}) : next_are({"="}) && !next_are({"=", "="})) return at + 2;
    if (next_are({"+", "="}) || (tokens_[at].is_string() && next_are({"]", "="}))) return at + 3;
    return next_are({".", "append", "("}) || next_are({".", "extend", "("}) ? at + 4 : 0;
  }

  [[nodiscard]] bool is_given_a_value(size_t at) const { return value_of(at) != 0; }

  [[nodiscard]] size_t end_of_expression(size_t at) const {
    for (size_t depth = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (depth == 0 && (token.closes() || token.is(",") || token.is("\n"))) break;
      if (token.opens()) ++depth;
      if (token.closes()) --depth;
    }
    return at;
  }

  [[nodiscard]] std::vector<size_t> values_of_variable(std::string_view name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? std::vector<size_t>{} : found->second;
  }

  void read_call(size_t at) {
    for (; at + 2 < tokens_.size() && !tokens_[at - 1].closes(); at = end_of_expression(at) + 1) {
      if (tokens_[at].is("version") && tokens_[at + 1].is("=")) read_version(at);
      if (!tokens_[at].is("name") || !tokens_[at + 1].is("=") || !manifest_.name.empty()) continue;
      std::vector<size_t> values = {at + 2};
      if (!tokens_[at + 2].is_string()) values = values_of_variable(tokens_[at + 2].text);
      for (const size_t value : values) {
        if (tokens_[value].is_string()) manifest_.name = normalize_python_name(tokens_[value].text);
      }
    }
  }

  // Only a lone string counts, or a variable that is given nothing else.
  void read_version(size_t keyword) {
    size_t value = keyword + 2;
    if (end_of_expression(value) != value + 1) return;
    if (!tokens_[value].is_string()) {
      std::vector<size_t> values = values_of_variable(tokens_[value].text);
      std::erase(values, value);
      if (values.size() != 1 || end_of_expression(values[0]) != values[0] + 1) return;
      value = values[0];
    }
    if (!tokens_[value].is_string()) return;
    manifest_.versions.push_back(
        {std::string(tokens_[value].text), file_.name, lines_.place_of(tokens_[keyword].offset)});
  }

  void read_requirements(size_t keyword, Purpose purpose) {
    std::vector<size_t> values = {value_of(keyword)};
    std::set<std::string_view> followed;
    bool computed = false;
    for (size_t next = 0; next < values.size(); ++next) {
      if (!seen_.emplace(values[next], purpose).second) continue;
      Requirement pattern{"", purpose};
      for (size_t at = values[next], end = end_of_expression(at); at < end; ++at) {
        const Token& token = tokens_[at];
        const bool is_last = at + 1 == end;
        if (token.is_string() && !is_last && tokens_[at + 1].is(":")) {
          pattern.of_extra = normalize_python_name(token.text);
        } else if (token.is_string()) {
          read_string(token, pattern);
        } else if (token.kind == Token::Kind::word && (is_last || !tokens_[at + 1].is_string()) &&
                   followed.insert(token.text).second) {
          const std::vector<size_t> more = values_of_variable(token.text);
          computed |= more.empty();
          values.insert(values.end(), more.begin(), more.end());
        }
      }
    }
    if (!computed) return;
    note_unknown_requirements(manifest_, purpose,
                              problem_at(file_, lines_.place_of(tokens_[keyword].offset),
                                         concat(in_quotes(tokens_[keyword].text),
                                                " is computed, so only the names written out here were read")));
  }

  // A script's strings also hold versions and paths, so only a leading name counts.
  void read_string(const Token& token, const Requirement& pattern) {
    for (const std::string_view line : split(token.text, '\n')) {
      const std::string_view text = trim(line);
      const std::string_view name = text.substr(0, text.find_first_of(" <>=!~;([@{%"));
      if (name.empty() || name.find_first_of("/\\#:,") != std::string_view::npos) continue;
      Requirement requirement = pattern;
      requirement.name = normalize_python_name(name);
      requirement.file = file_.name;
      requirement.place = lines_.place_of(token.offset);
      requirement.extras = extras_asked_by(text);
      manifest_.requirements.push_back(std::move(requirement));
    }
  }

  const SourceFile& file_;
  Manifest& manifest_;
  LineCounter lines_;
  std::vector<Token> tokens_;
  std::map<std::string_view, std::vector<size_t>> variables_;  // Where each of their values starts.
  std::set<std::pair<size_t, Purpose>> seen_;
};

}  // namespace

void read_setup_cfg(const Tree& tree, const SourceFile& file, Manifest& manifest) {
  std::string section;
  std::string key;
  size_t key_indent = 0;
  uint32_t number = 0;
  for (const std::string_view line : split(file.text, '\n')) {
    std::string_view value = trim(line);
    const size_t indent = line.find_first_not_of(" \t");
    const Place place{++number, static_cast<uint32_t>(indent + 1)};
    if (value.empty() || value[0] == '#' || value[0] == ';') continue;
    if (key.empty() || indent <= key_indent) {
      key.clear();
      if (value[0] == '[') {
        section = value.substr(1, value.find(']') - 1);
        continue;
      }
      const size_t equals = value.find_first_of("=:");
      if (equals == std::string_view::npos) {
        throw Error(Exit::bad_input, {problem_at(file, place, "expected 'key = value' or '[section]'")});
      }
      key = replace_all(lowercase(trim(value.substr(0, equals))), "-", "_");
      key_indent = indent;
      value = trim(value.substr(equals + 1));
    }
    if (section == "metadata" && key == "name" && !value.empty()) {
      manifest.is_package = true;
      manifest.only_with_code.clear();
      if (manifest.name.empty()) manifest.name = normalize_python_name(value);
    } else if (section == "metadata" && key == "version") {
      // `attr:`, `file:` and `%(name)s` lead elsewhere.
      if (!value.empty() && value.find_first_of(":%") == std::string_view::npos)
        manifest.versions.push_back({std::string(value), file.name, place});
    } else if (section == "metadata" && key == "long_description") {
      std::ranges::move(setup_cfg_files(value, manifest), std::back_inserter(manifest.readmes));
    } else if (section == "options.extras_require") {
      const Requirement pattern{.name = "", .purpose = Purpose::runtime, .of_extra = normalize_python_name(key)};
      read_setup_cfg_value(tree, file, place, value, pattern, manifest);
    } else if (const std::optional<Purpose> purpose = purpose_of_setup_keyword(key); purpose && section == "options") {
      read_setup_cfg_value(tree, file, place, value, {"", *purpose}, manifest);
    }
  }
}

void read_setup_py(const SourceFile& file, Manifest& manifest) {
  // Applications have modules of this name that set up other things.
  const auto mentions = [&](std::string_view word) { return file.text.find(word) != std::string::npos; };
  if (!mentions("setuptools") && !mentions("distutils") && !mentions("skbuild")) return;
  manifest.is_package = true;
  manifest.only_with_code.clear();
  SetupScript(file, manifest).read();
  manifest.has_unknown_name = manifest.name.empty();
}

}  // namespace ciplan::ecosystems
