#include "ecosystems/gradle/settings.h"

#include "ecosystems/gradle/code.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

class SettingsReader {
 public:
  explicit SettingsReader(const SourceFile& file) : code_(file), is_taken_(code_.size()) {}

  Settings read() {
    std::vector<std::string_view> blocks = {""};  // Their names.
    for (size_t at = 0; at < code_.size(); ++at) {
      if (code_[at].is("{")) blocks.push_back(code_[at - (code_[at - 1].is(")") ? 2 : 1)].text);
      if (code_[at].is("}")) blocks.pop_back();
      if (code_[at].is_string() && !is_taken_[at]) read_string(at, blocks.back());
      if (code_[at].kind == Token::Kind::word) read_word(at);
    }
    return std::move(found_);
  }

 private:
  using Kind = Setting::Kind;

  void add(Kind kind, std::string subject, std::string value, size_t at) {
    found_.settings.push_back({kind, std::move(subject), std::move(value), code_.place_of(at)});
  }

  void give_up(size_t at) {
    if (!found_.computed_projects) found_.computed_projects = code_.place_of(at);
  }

  void read_word(size_t at) {
    if (code_.is_one_of(at, {"include", "includeFlat"})) {
      read_include(at);
    } else if (code_[at].is("includeBuild")) {
      read_path(Kind::include_build, "", at + 1);
    } else if (code_[at].is("apply") && code_.is_one_of(at + (code_[at + 1].is("(") ? 2 : 1), {"from"})) {
      read_path(Kind::apply, "", at + 1);
    } else if (code_.is_one_of(at, {"setProjectDir", "setBuildFileName", "setName"})) {
      give_up(at);
    } else if (code_.is_one_of(at, {"name", "projectDir", "buildFileName"}) && code_.is_assigned(at)) {
      read_assignment(at);
    }
  }

  void read_include(size_t word) {
    const bool has_brackets = code_[word + 1].is("(");
    const bool is_flat = code_[word].is("includeFlat");
    const size_t end = has_brackets ? code_.after(word + 1) - 1 : code_.end_of_statement(word);
    if (end == word + 1) found_.computes_includes = true;  // A reference to the function.
    for (size_t at = word + (has_brackets ? 2 : 1); at < end; at += 2) {
      const std::optional<Text> text = code_.text_at(at);
      const bool is_whole = text && (at + 1 == end || code_[at + 1].is(","));
      found_.computes_includes |= !is_whole;
      if (is_flat && (!is_whole || text->value.find('*') != std::string::npos)) give_up(at);
      if (!is_whole) return;
      is_taken_[at] = true;
      add(Kind::include, text->value, "", at);
      if (is_flat) add(Kind::directory, text->value, "../" + text->value, at);
    }
  }

  // Of `project(":a").name = ...` or `rootProject.name = ...`.
  void read_assignment(size_t at) {
    std::optional<Text> project;
    if (code_[at - 1].is(".") && code_[at - 2].is("rootProject")) project = {":"};
    const size_t dot = code_[at - 2].is("?") ? at - 2 : at - 1;
    if (code_[dot - 1].is(")") && code_.is_one_of(dot - 4, {"project", "findProject"}))
      project = code_.text_at(dot - 2);
    const std::optional<Text> name = code_.end_of_statement(at) == at + 3 ? code_.text_at(at + 2) : std::nullopt;
    if (project && code_[at].is("projectDir")) {
      read_path(Kind::directory, project->value, at + 2);
    } else if (project && name && (code_[at].is("name") || name->value.find('*') == std::string::npos)) {
      is_taken_[at + 2] = true;
      add(code_[at].is("name") ? Kind::name : Kind::build_file, project->value, name->value, at);
    } else if (code_[at].is("name")) {
      // Repositories have names too, and the root's is no part of any path.
      if (code_[at - 1].is(".") && (!project || project->value != ":")) give_up(at);
    } else {
      give_up(at);
    }
  }

  // Strings that are joined to the build's own directory, as in `new File(rootDir, "a/b")`.
  void read_path(Kind kind, std::string subject, size_t first) {
    std::string path = ".";
    bool is_literal = true;
    const size_t end = code_.end_of_statement(first);
    for (size_t at = first; at < end && !code_[at].is("{"); ++at) {
      if (const std::optional<Text> text = code_.text_at(at)) {
        path += '/' + text->value;
      } else if (code_[at].kind == Token::Kind::word) {
        is_literal &= code_.is_one_of(at, {"from", "file", "new", "File", "java", "io", "as", "resolve", "rootDir",
                                           "settingsDir", "rootProject", "projectDir", "settings"});
      }
    }
    if (!is_literal || path == "." || path.find_first_of("*:") != std::string::npos) {
      give_up(first);
      return;
    }
    for (size_t at = first; at < end && !code_[at].is("{"); ++at) is_taken_[at] = true;
    add(kind, std::move(subject), std::move(path), first);
  }

  void read_string(size_t at, std::string_view block) {
    const Text text = *code_.text_at(at);
    const size_t callee = at - (code_[at - 1].is("(") ? 2 : 1);
    if (code_[callee].is("versionRef")) {
      add(Kind::version, "", text.value, at);
    } else if (text.value.ends_with(".toml") && code_[callee].is("files")) {
      add(Kind::catalog, std::string(block), text.value, at);
    } else if (text.value.find_first_of("./") != std::string::npos || code_[callee].is("file")) {
      add(Kind::path, "", text.value, at);
    }
  }

  Code code_;
  std::vector<bool> is_taken_;
  Settings found_;
};

}  // namespace

Settings parse_settings(const SourceFile& file) { return SettingsReader(file).read(); }

}  // namespace ciplan::ecosystems::gradle
