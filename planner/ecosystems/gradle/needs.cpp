// Each project applies its own build file. A file that is applied may apply others: scripts by their paths, and the
// sources of convention plugins by an id or a symbol. Those wait until no build file is left, so that each is gone
// through once for many projects. A source that nothing names is applied to all.
#include "ecosystems/gradle/needs.h"

#include <algorithm>
#include <utility>

#include "ecosystems/computed.h"
#include "ecosystems/gradle/code.h"
#include "ecosystems/gradle/script.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

using Projects = std::set<size_t>;

// The projects of one scope.
struct ScopeProjects {
  Projects own;
  Projects wide;  // With those that can see their variables and functions.
};

bool is_plugin_source(std::string_view path) { return path.find("/src/main/") != std::string_view::npos; }

class NeedsFinder {
 public:
  NeedsFinder(const Tree& tree, const Build& build, const Plugins& plugins)
      : tree_(tree), build_(build), plugins_(plugins), needs_(build.projects.size()) {
    for (size_t index = 0; index < needs_.size(); ++index) all_.insert(all_.end(), index);
  }

  std::vector<Needs> find() {
    for (const size_t index : all_) {
      if (const std::string& file = build_.projects[index].build_file; !file.empty()) apply(file, {index});
    }
    for (const std::string& file : plugins_.for_all) apply_later(file, all_);
    apply_waiting();
    for (const std::string& file : plugins_.files) {
      if (!applied_.contains(file)) waiting_[file] = all_;
    }
    apply_waiting();
    return std::move(needs_);
  }

 private:
  void apply_later(const std::string& file, const Projects& projects) {
    Projects& applied = applied_[file];
    for (const size_t index : projects) {
      if (applied.insert(index).second) waiting_[file].insert(index);
    }
  }

  void apply_waiting() {
    while (!waiting_.empty()) {
      for (const auto& [file, projects] : std::exchange(waiting_, {})) {
        applied_[file].insert(projects.begin(), projects.end());
        apply(file, projects);
      }
    }
  }

  [[nodiscard]] Projects below(const Projects& projects) const {
    Projects found;
    for (std::vector<size_t> waiting(projects.begin(), projects.end()); !waiting.empty();) {
      const size_t index = waiting.back();
      waiting.pop_back();
      for (const size_t child : build_.projects[index].children) {
        if (found.insert(child).second) waiting.push_back(child);
      }
    }
    return found;
  }

  [[nodiscard]] Projects projects_of(const Scope& scope, const Projects& outer) const {
    if (scope.kind == Scope::Kind::everyone) return all_;
    const bool goes_down = scope.kind == Scope::Kind::subprojects || scope.kind == Scope::Kind::allprojects;
    Projects projects = goes_down ? below(outer) : Projects();
    if (scope.kind == Scope::Kind::also_named || scope.kind == Scope::Kind::allprojects)
      projects.insert(outer.begin(), outer.end());
    for (const std::string& path : scope.paths) {
      for (const size_t from : outer) {
        const std::vector<size_t> found = path.empty() ? std::vector<size_t>() : build_.find(path, from);
        // The settings may have renamed it in a way that was not followed.
        if (found.empty() && !path.empty()) return all_;
        projects.insert(found.begin(), found.end());
        if (path.starts_with(':') || path.starts_with('*')) break;
      }
    }
    return projects;
  }

  void apply(const std::string& file, const Projects& projects) {
    std::shared_ptr<const BuildScript> script;
    try {
      script = tree_.parsed(file, parse_script);
    } catch (const Error& error) {
      for (const size_t index : projects) needs_[index].errors.push_back(error);
      return;
    }
    std::vector<ScopeProjects> by_scope;
    for (const Scope& scope : script->scopes) {
      Projects own = by_scope.empty() ? projects : projects_of(scope, by_scope[scope.outer].own);
      Projects wide = below(own);
      wide.insert(own.begin(), own.end());
      if (!by_scope.empty()) by_scope[0].wide.insert(wide.begin(), wide.end());
      by_scope.push_back({std::move(own), std::move(wide)});
    }
    for (const size_t index : by_scope[0].wide) {
      // Every project has an edge to the one that builds a plugin.
      if (!is_plugin_source(file)) add_path(index, from_top("") + file, {.name = "", .file = file});
    }
    for (const Fact& fact : script->facts) add(file, fact, by_scope[fact.scope]);
  }

  void add(const std::string& file, const Fact& fact, const ScopeProjects& scoped) {
    const Projects& projects = fact.is_own ? scoped.own : scoped.wide;
    switch (fact.kind) {
      case Fact::Kind::project:
      case Fact::Kind::maybe_project:
      case Fact::Kind::accessor:
      case Fact::Kind::root_output:
        for (const size_t index : projects) add_edges(index, file, fact);
        break;
      case Fact::Kind::words:
      case Fact::Kind::lookup:
      case Fact::Kind::string:
        add_names(file, fact, scoped);
        break;
      case Fact::Kind::path:
        for (const size_t index : projects) add_paths(index, file, fact, !scoped.own.contains(index));
        break;
      case Fact::Kind::script:
        for (const size_t index : projects) add_scripts(index, file, fact);
        break;
      case Fact::Kind::version:
        for (const size_t index : projects) {
          const bool is_plain =
              fact.text.find('$') == std::string::npos && file.ends_with(file_name(build_.projects[index].build_file));
          std::optional<StatedVersion>& version = needs_[index].version;
          version = {is_plain && (!version || !version->text.empty()) ? fact.text : "", file, fact.place};
        }
        break;
    }
  }

  [[nodiscard]] std::vector<size_t> projects_named(size_t from, const Fact& fact) const {
    if (fact.kind == Fact::Kind::root_output) return {0};
    if (fact.kind == Fact::Kind::accessor) {
      const std::optional<size_t> found = build_.find_accessor(fact.text);
      return found ? std::vector{*found} : build_.find(fact.text.empty() ? "*" : ":" + fact.text, from);
    }
    std::vector<size_t> found = build_.find(fact.text, from);
    const size_t colon = fact.text.rfind(':');
    if (fact.kind == Fact::Kind::project || colon == std::string::npos) return found;
    // The path of a task is that of its project, and its name.
    std::ranges::copy(colon == 0 ? std::vector<size_t>() : build_.find(fact.text.substr(0, colon), from),
                      std::back_inserter(found));
    if (found.empty() && colon == 0) found = {0};
    return found;
  }

  void add_edges(size_t index, const std::string& file, const Fact& fact) {
    Needs& needs = needs_[index];
    const std::vector<size_t> others = projects_named(index, fact);
    // A plugin may serve other builds too, whose projects it names.
    const bool is_missing = others.empty() && fact.kind == Fact::Kind::project && !is_plugin_source(file);
    if (is_missing || (fact.kind == Fact::Kind::project && fact.text == "*")) {
      const std::string message = is_missing ? concat("the settings have no project ", in_quotes(fact.text))
                                             : "the path of this project is computed";
      if (!needs.unknown) needs.unknown = {message, "", file, fact.place};
      needs.takes_unknown_tests |= fact.takes_tests;
      return;
    }
    const bool is_sure = others.size() == 1 && (fact.kind == Fact::Kind::project || fact.kind == Fact::Kind::accessor);
    for (const size_t other : others) {
      if (other == index) continue;
      Requirement requirement = {"", fact.purpose, file, fact.place};
      requirement.certainty = is_sure ? Certainty::certain : Certainty::likely;
      Needs::Edge& edge = needs.edges.try_emplace(other, Needs::Edge{requirement, {}, true}).first->second;
      if (std::pair(fact.purpose, requirement.certainty) >
          std::pair(edge.requirement.purpose, edge.requirement.certainty))
        edge.requirement = requirement;
      if (fact.takes_tests) edge.takes_tests = std::max(edge.takes_tests.value_or(fact.purpose), fact.purpose);
      edge.needs_package &= !is_sure;
    }
  }

  void add_names(const std::string& file, const Fact& fact, const ScopeProjects& scoped) {
    const Projects& projects = fact.is_own ? scoped.own : scoped.wide;
    CatalogEntries entries;
    if (fact.kind == Fact::Kind::words) entries = entries_in_words(tree_, build_, fact.text);
    if (fact.kind == Fact::Kind::lookup) entries = entries_at_key(tree_, build_, fact.text);
    std::vector<std::string> files =
        fact.kind == Fact::Kind::lookup ? std::vector<std::string>() : plugins_.find(fact.text);
    for (const auto& entry : entries) {
      // A plugin that one project loads is on the class path of those below it.
      const bool is_plugin = entry.second->first.starts_with("plugins.");
      for (const size_t index : is_plugin ? scoped.wide : projects) needs_[index].entries.insert(entry);
      for (const std::string& id : is_plugin ? entry.second->second.stands_for : std::vector<std::string>())
        std::ranges::move(plugins_.find(id), std::back_inserter(files));
    }
    for (const std::string& source : fact.is_applied ? files : std::vector<std::string>())
      apply_later(source, projects);
    if (fact.kind == Fact::Kind::words && fact.text.starts_with("sourceSets") && fact.is_own) {
      for (const size_t index : projects) needs_[index].has_sources = true;
    }
    if (fact.kind == Fact::Kind::words && fact.text.starts_with("sourceSets.test.") && fact.is_in_main) {
      for (const size_t index : projects) add_path(index, "src/test", {"", Purpose::build, file, fact.place});
    }
    if (fact.kind == Fact::Kind::string && !build_.includers.empty()) {
      const std::vector<std::string_view> parts = split(fact.text, ':');
      for (const size_t index : projects) needs_[index].artifacts.emplace(parts[parts.size() > 1 ? 1 : 0]);
    }
  }

  void add_path(size_t index, std::string written, Requirement use) {
    Requirement& known = needs_[index].paths.try_emplace(std::move(written), use).first->second;
    known.certainty = std::max(known.certainty, use.certainty);
  }

  void add_paths(size_t index, const std::string& file, const Fact& fact, bool is_from_above) {
    Requirement use = {"", Purpose::build, file, fact.place};
    // The main sources may lie in a folder that is named for tests.
    const bool promotes = fact.is_in_main && fact.text.find("src/") != std::string::npos && !fact.is_from_root;
    use.certainty = promotes ? Certainty::certain : Certainty::likely;
    add_path(index, is_from_above && !fact.text.starts_with('*') ? "*/" + fact.text : fact.text, use);
    if (fact.is_from_root) add_path(index, from_top(build_.root) + fact.text, use);
  }

  // Its path starts in the project's directory, or in that of the script or of the root.
  void add_scripts(size_t index, const std::string& file, const Fact& fact) {
    const std::string_view own = build_.projects[index].directory;
    for (const std::string_view start :
         {fact.is_from_root ? std::string_view(build_.root) : own, parent_directory(file)}) {
      const std::optional<std::string> path = local_path(fact.text.starts_with('*') ? "" : start, fact.text);
      const std::vector<std::string>& found = scripts_matching(path.value_or(""));
      for (const std::string& script : found) apply_later(script, {index});
      if (!found.empty()) return;
    }
  }

  const std::vector<std::string>& scripts_matching(const std::string& pattern) {
    const auto [found, is_new] = scripts_.try_emplace(pattern);
    if (is_new && tree_.has(pattern) && !file_name(pattern).starts_with("settings.")) found->second = {pattern};
    if (!is_new || pattern.find('*') == std::string::npos) return found->second;
    for (const ListedFile& file : tree_.starting_with(pattern.substr(0, pattern.find('*')))) {
      const bool is_loose = is_script(file.path) && !file_name(file.path).starts_with("build.") &&
                            !file_name(file.path).starts_with("settings.");
      if (is_loose && may_be_same(pattern, file.path)) found->second.push_back(file.path);
    }
    return found->second;
  }

  const Tree& tree_;
  const Build& build_;
  const Plugins& plugins_;
  std::vector<Needs> needs_;
  Projects all_;
  std::map<std::string, Projects> applied_;  // By file, with those that wait.
  std::map<std::string, Projects> waiting_;
  std::map<std::string, std::vector<std::string>> scripts_;  // By pattern.
};

}  // namespace

std::vector<Needs> find_needs(const Tree& tree, const Build& build, const Plugins& plugins) {
  return NeedsFinder(tree, build, plugins).find();
}

}  // namespace ciplan::ecosystems::gradle
