// A script is read statement by statement. What a statement starts with tells which projects it configures, and what
// the things that it names are for. Wherever the text leaves that open, they count for more projects, and as needed to
// build.
#include "ecosystems/gradle/script.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "ecosystems/gradle/catalog.h"
#include "ecosystems/gradle/code.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

using Paths = std::vector<std::string>;

constexpr size_t longest_string = 400;
constexpr size_t most_nested_strings = 4;

// `testImplementation` or `androidTestApi`. What test fixtures need reaches those that use them.
bool is_for_tests(std::string_view name) {
  const bool starts_so =
      name.starts_with("test") && name.size() > 4 && std::isupper(static_cast<uint8_t>(name[4])) != 0;
  return (starts_so || name.find("Test") != std::string_view::npos) && name.find("Fixtures") == std::string_view::npos;
}

// The path in `project(...)`, where the word is at `at`. Empty for `project(other.path)`, which names nothing new.
std::string path_in_call(const Code& code, size_t at) {
  const size_t close = code.after(at + 1) - 1;
  for (size_t inner = at + 2; inner < close; ++inner) {
    const bool follows_key = code[inner - 2].text == "path" && code.is_one_of(inner - 1, {":", "=", "to"});
    const bool is_first = inner == at + 2 && !code.is_one_of(inner + 1, {":", "=", "to"});
    if (const std::optional<Text> text = follows_key || is_first ? code.text_at(inner) : std::nullopt) {
      const bool is_whole = code.is_one_of(inner + 1, {",", ")", "]", "+"});
      return is_whole ? text->value : "*";
    }
  }
  return close == at + 2 || (code[close - 1].is("path") && code[close - 2].is(".")) ? "" : "*";
}

bool is_project_call(const Code& code, size_t at) {
  return code.is_one_of(at, {"project", "findProject"}) && code[at + 1].is("(");
}

// The local variables that only ever hold projects, such as a list for `configure`.
class ProjectVariables {
 public:
  explicit ProjectVariables(const Code& code) : code_(code) {
    for (size_t at = 0; at < code.size(); ++at) {
      const std::optional<size_t> name = variable_set_at(at);
      if (!name) continue;
      Variable& variable = variables_[code[*name].text];
      variable.is_local |= *name != at;
      variable.is_plain &= add_projects(*name + 1, code.end_of_statement(at), variable.paths);
    }
    std::erase_if(variables_, [](const auto& entry) {
      return !entry.second.is_local || !entry.second.is_plain || entry.second.paths.empty();
    });
  }

  // Null if it is no such variable.
  [[nodiscard]] const Paths* find(const Token& token) const {
    const auto found = token.is_string() ? variables_.end() : variables_.find(token.text);
    return found == variables_.end() ? nullptr : &found->second.paths;
  }

  [[nodiscard]] bool is_set_at(size_t first) const {
    const std::optional<size_t> name = variable_set_at(first);
    return name && find(code_[*name]) != nullptr;
  }

  // False unless the tokens are only a list of projects.
  bool add_projects(size_t at, size_t end, Paths& paths) const {
    for (; at < end; ++at) {
      if (is_project_call(code_, at)) {
        paths.push_back(path_in_call(code_, at));
        at = code_.after(at + 1) - 1;
        if (paths.back().empty() || code_[at + 1].is(".")) return false;
      } else if (code_[at].kind != Token::Kind::mark &&
                 !code_.is_one_of(at, {"add", "listOf", "setOf", "mutableListOf", "mutableSetOf", "Project"})) {
        return false;
      }
    }
    return true;
  }

 private:
  struct Variable {
    Paths paths = {};
    bool is_local = false;
    bool is_plain = true;
  };

  // The name in a statement such as `def a = `, `a += `, `a << ` or `a.add(`.
  [[nodiscard]] std::optional<size_t> variable_set_at(size_t first) const {
    if (first != 0 && !code_.is_one_of(first - 1, {"\n", "{"})) return std::nullopt;
    if (code_.is_one_of(first, {"def", "val", "var"}) && code_.is_assigned(first + 1)) return first + 1;
    const bool adds = code_.is_one_of(first + 1, {"+", "<"}) ||
                      (code_[first + 1].is(".") && code_[first + 2].text.starts_with("add"));
    return code_[first].kind == Token::Kind::word && (adds || code_.is_assigned(first)) ? std::optional(first)
                                                                                        : std::nullopt;
  }

  const Code& code_;
  std::map<std::string_view, Variable> variables_;
};

// What holds for a statement, and for the blocks in it.
struct Context {
  Fact fact = {Fact::Kind::words, "", {}};  // The pattern of its facts.
  bool is_at_top = true;                    // Of its scope.
  bool is_in_dependencies = false;
  bool names_files = false;
  bool names_tasks = false;
  size_t strings = 0;  // How many it lies in.
};

class ScriptReader {
 public:
  ScriptReader(const Code& code, BuildScript& script) : code_(code), variables_(code), script_(script) {}

  void read_block(size_t at, size_t end, const Context& context) {
    Registration registration;
    for (; at < end; at = code_.end_of_statement(at) + 1) {
      if (code_[at].is("\n") || code_.is_one_of(at, {"import", "package"}) || variables_.is_set_at(at)) continue;
      read_statement(at, code_.end_of_statement(at), context);
      read_registration(at, registration);
      if (context.is_at_top && context.fact.scope == 0) read_declaration(at);
    }
    if (!registration.class_name.empty()) script_.registrations.push_back(std::move(registration));
  }

 private:
  void add(Fact::Kind kind, std::string text, size_t at, const Context& context) {
    Fact& fact = script_.facts.emplace_back(context.fact);
    fact.kind = kind;
    fact.text = std::move(text);
    fact.place = code_.place_of(at);
  }

  Context enter(Context context, Scope::Kind kind, Paths paths = {}) {
    script_.scopes.push_back({kind, context.fact.scope, std::move(paths)});
    context.fact.scope = script_.scopes.size() - 1;
    return context;
  }

  // The words from `at`, with the dots between them. Leaves `at` on the last.
  std::string words_from(size_t& at) const {
    std::string words(code_[at].text);
    for (; code_[at + 1].is(".") && code_[at + 2].kind == Token::Kind::word; at += 2)
      words += concat('.', code_[at + 2].text);
    return words;
  }

  void read_registration(size_t first, Registration& registration) const {
    if (!code_.is_one_of(first, {"id", "implementationClass"})) return;
    size_t at = first + (code_[first + 1].is(".") ? 4 : 2);
    if (code_[first + 1].is_string()) at = first + 1;
    const std::optional<Text> text = code_.text_at(at);
    if (code_[first].is("id")) {
      registration.id.kind = text ? Fact::Kind::string : Fact::Kind::words;
      registration.id.text = text ? text->value : words_from(at);
    } else if (text) {
      registration.class_name = text->value.substr(text->value.rfind('.') + 1);
    }
  }

  // The name is the last word before the parameters, the type or the value: `fun <T> Project.name(`.
  void read_declaration(size_t at) {
    const size_t end = code_.end_of_statement(at);
    while (at < end && !code_.is_one_of(at, {"class", "object", "interface", "fun", "val", "var", "typealias"}))
      at = code_.after(at);
    std::string_view name;
    const bool is_type = code_.is_one_of(at, {"class", "object", "interface", "typealias"});
    size_t angles = 0;
    for (++at; at < end && (angles != 0 || !code_.is_one_of(at, {"(", ":", "=", "{", "by", "get"})); ++at) {
      if (code_[at].is("<")) ++angles;
      if (code_[at].is(">") && angles != 0) --angles;
      if (angles == 0 && code_[at].kind != Token::Kind::mark && (name.empty() || !is_type)) name = code_[at].text;
    }
    if (!name.empty()) script_.declared.emplace_back(name);
  }

  // Reads a statement that is only a block for other projects.
  bool read_scope(size_t first, size_t end, Context context) {
    const size_t open = code_[first + 1].is("(") ? code_.after(first + 1) : first + 1;
    if (!code_[open].is("{") || code_.after(open) != end) return false;
    const bool takes_list = code_.is_one_of(first, {"configure", "with"}) && open != first + 1;
    Paths paths;
    if (code_.is_one_of(first, {"subprojects", "allprojects"})) {
      context = enter(context, code_[first].is("subprojects") ? Scope::Kind::subprojects : Scope::Kind::allprojects);
    } else if (is_project_call(code_, first) && !context.is_in_dependencies) {
      const std::string path = path_in_call(code_, first);
      context = enter(context, Scope::Kind::named, {path.empty() ? "*" : path});
    } else if (const Paths* held = takes_list && open == first + 4 ? variables_.find(code_[first + 2]) : nullptr) {
      context = enter(context, Scope::Kind::named, *held);
    } else if (takes_list && variables_.add_projects(first + 2, open - 1, paths) && !paths.empty()) {
      context = enter(context, Scope::Kind::named, std::move(paths));
    } else {
      return false;
    }
    read_block(open + 1, end - 1,
               {.fact = {.kind = Fact::Kind::words, .text = "", .place = {}, .scope = context.fact.scope}});
    return true;
  }

  // By the statement's own words, outside its blocks.
  void read_head(size_t first, size_t end, Context& context) {
    bool is_from_root = false;
    for (size_t at = first; at < end; at = code_[at].is("{") ? code_.after(at) : at + 1) {
      const Token& token = code_[at];
      if (token.kind != Token::Kind::word) continue;
      is_from_root |= code_.is_one_of(at, {"rootDir", "rootProject", "settingsDirectory", "parent"});
      context.is_in_dependencies |= token.is("dependencies");
      context.fact.is_in_main |= at < first + 4 && code_.is_one_of(at, {"main", "jar", "shadowJar"});
      context.names_files |= code_.is_one_of(
          at, {"file", "files", "fileTree", "File", "dir", "from", "srcDir", "srcDirs", "setSrcDirs", "resolve"});
      context.names_tasks |= code_.is_one_of(at, {"dependsOn", "finalizedBy", "getByPath", "findByPath", "builtBy"});
      if (token.is("apply") && (code_[at + 1].is("false") || code_[at + 2].is("false")))
        context.fact.is_applied = false;
      const bool lists_projects = code_.is_one_of(
          at, {"subprojects", "allprojects", "childProjects", "getSubprojects", "getAllprojects", "getChildProjects"});
      if (lists_projects && code_[at + 1].is(".") && code_.is_one_of(at + 2, {"isEmpty", "isNotEmpty", "size"}))
        continue;
      if (lists_projects && !code_[at + 1].is("{")) {
        // The list may be what it needs, or what it configures.
        Context own = context;
        own.fact.is_own = true;
        own.fact.takes_tests = mentions_tests(first, end);
        add(Fact::Kind::maybe_project, "*", at, own);
      }
      const bool is_hook = code_.is_one_of(at, {"beforeProject", "afterProject", "projectsEvaluated"});
      const bool is_unknown_list = at == first && token.is("configure") && code_[at + 1].is("(");
      if (lists_projects || is_hook || is_unknown_list) context = enter(context, Scope::Kind::everyone);
    }
    context.fact.is_from_root |= is_from_root && context.names_files;
  }

  // Whether it may take the tests of a project that it names, by a source set, a task or a configuration.
  [[nodiscard]] bool mentions_tests(size_t first, size_t end) const {
    for (size_t at = first + 1; at < end; ++at) {
      if (code_[at].is("projects")) words_from(at), ++at;
      const bool is_path = code_[at].is_string() && (is_project_call(code_, at - 2) || code_[at - 2].text == "path");
      const std::string text = lowercase(code_[at].text);
      if (!is_path && text.find("test") != std::string::npos && text.find("fixtures") == std::string::npos) return true;
      if (text == "configuration" && code_[at + 2].text != "shadow" && code_[at + 2].text != "default") return true;
    }
    return false;
  }

  void read_statement(size_t first, size_t end, Context context) {
    if (read_scope(first, end, context)) return;
    if (code_[first].is("version") && (code_.is_assigned(first) || code_[first + 1].is("+"))) {
      const bool is_plain = context.is_at_top && end == first + 3 && code_[first + 2].is_string();
      Context own = context;
      own.fact.is_own = true;
      add(Fact::Kind::version, is_plain ? std::string(code_[first + 2].text) : "", first, own);
    }
    if (std::exchange(context.is_at_top, false)) {
      context.fact.is_own =
          code_.is_one_of(first, {"dependencies", "plugins", "apply", "tasks", "task", "sourceSets", "android",
                                  "configurations", "application", "jar", "test", "publishing"});
    }
    if (context.is_in_dependencies && is_for_tests(code_[first].text)) context.fact.purpose = Purpose::test;
    // Such a statement may configure the project that it starts with.
    const Paths* held = variables_.find(code_[first]);
    if (is_project_call(code_, first) && code_[code_.after(first + 1)].is(".")) {
      context = enter(context, Scope::Kind::also_named, {path_in_call(code_, first)});
    } else if (held != nullptr && code_[first + 1].is(".")) {
      context = enter(context, Scope::Kind::also_named, *held);
    }
    read_head(first, end, context);
    context.fact.takes_tests = mentions_tests(first, end);
    for (size_t at = first; at < end; ++at) {
      if (code_[at].is("{")) {
        read_block(at + 1, code_.after(at) - 1, context);
        at = code_.after(at) - 1;
      } else if (code_[at].is_string()) {
        read_string(first, at, context);
      } else if (code_[at].kind == Token::Kind::word) {
        read_words(at, context);
      }
    }
  }

  [[nodiscard]] bool is_compared(size_t at) const {
    return (code_[at - 1].is("=") && code_.is_one_of(at - 2, {"=", "!"})) ||
           (code_[at - 1].is("(") && code_.is_one_of(at - 2, {"startsWith", "contains", "equals"}));
  }

  // Leaves `at` on the last of them.
  void read_words(size_t& at, const Context& context) {
    const size_t first = at;
    const std::string words = words_from(at);
    const std::vector<std::string_view> parts = split(words, '.');
    script_.has_plugin_class |= code_[at].is("Plugin") && code_[at + 1].is("<");
    if (is_project_call(code_, at)) {
      if (std::string path = path_in_call(code_, at); !path.empty())
        add(code_[at].is("project") ? Fact::Kind::project : Fact::Kind::maybe_project, std::move(path), at, context);
    } else if (const Paths* held = variables_.find(code_[first])) {
      for (const std::string& path : *held) add(Fact::Kind::project, path, first, context);
    } else if (const auto projects = std::ranges::find(parts, "projects"); projects != parts.end()) {
      const auto skipped = static_cast<size_t>(projects->data() - words.data()) + projects->size() + 1;
      if (skipped < words.size() || context.is_in_dependencies)
        add(Fact::Kind::accessor, words.substr(std::min(skipped, words.size())), first, context);
    }
    if (const auto root = std::ranges::find(parts, "rootProject"); root != parts.end()) {
      const std::string_view next = root + 1 == parts.end() ? "" : root[1];
      if (next.empty() && context.is_in_dependencies && !is_compared(first))
        add(Fact::Kind::project, ":", first, context);
      if (next == "tasks" || next == "sourceSets" || next == "configurations")
        add(Fact::Kind::root_output, "", first, context);
    }
    if (read_lookup(at, context)) return;
    // A name that is declared, or a catalog that is only reached, takes nothing.
    const bool is_declared = code_.is_one_of(first - 1, {"val", "var", "def"}) || code_.is_assigned(at);
    if (!is_declared) add(Fact::Kind::words, words, first, context);
  }

  bool read_lookup(size_t at, const Context& context) {
    static const std::map<std::string_view, std::string_view> tables = {{"findLibrary", "libraries"},
                                                                        {"findBundle", "bundles"},
                                                                        {"findVersion", "versions"},
                                                                        {"findPlugin", "plugins"}};
    const std::string name = lowercase(code_[at].text);
    if (name.ends_with("aliases")) add(Fact::Kind::lookup, "", at, context);
    const auto table = tables.find(code_[at].text);
    if (table == tables.end()) return false;
    const std::optional<Text> alias = code_[at + 1].is("(") ? code_.text_at(at + 2) : std::nullopt;
    const bool is_literal = alias && alias->value.find('*') == std::string::npos;
    add(Fact::Kind::lookup, is_literal ? catalog_key(table->second, alias->value) : "", at, context);
    return true;
  }

  void read_string(size_t first, size_t at, Context context) {
    for (const std::string_view part : code_.parts_computed_in(at)) {
      if (context.strings == most_nested_strings) break;
      const Code inner(code_, part);
      Context within = context;
      ++within.strings;
      ScriptReader(inner, script_).read_block(0, inner.size(), within);
    }
    const Text text = *code_.text_at(at);
    if (text.value.empty() || text.value.size() > longest_string) return;
    context.fact.is_from_root |= text.is_from_root;
    add(Fact::Kind::string, text.value, at, context);
    const bool is_computed = text.value.find('*') != std::string::npos;
    const bool is_in_call = is_project_call(code_, at - 2);
    if (text.value.find(':') != std::string::npos) {
      const bool is_rooted = text.value.starts_with(':') && text.value.size() > 1 && !is_computed;
      if ((is_rooted || context.names_tasks) && !is_compared(at) && !is_in_call)
        add(Fact::Kind::maybe_project, text.value, at, context);
    } else if (code_[first].is("apply") && code_.is_one_of(first + (code_[first + 1].is("(") ? 2 : 1), {"from"})) {
      context.fact.is_own = true;
      add(Fact::Kind::script, text.value, at, context);
    } else if (is_script(text.value) && !is_computed) {
      add(Fact::Kind::script, text.value, at, context);  // It may be applied through a variable.
    } else if (!code_[first].text.starts_with("exclude") && text.value.find('\n') == std::string::npos &&
               (context.names_files || text.value.find_first_of("./") != std::string::npos)) {
      add(Fact::Kind::path, text.value, at, context);
    }
  }

  const Code& code_;
  ProjectVariables variables_;
  BuildScript& script_;
};

}  // namespace

BuildScript parse_script(const SourceFile& file) {
  BuildScript script;
  const Code code(file);
  ScriptReader(code, script).read_block(0, code.size(), {});
  return script;
}

}  // namespace ciplan::ecosystems::gradle
