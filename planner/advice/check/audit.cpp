// Discovery says what each project needs. For each need, a file that stands for it is classified with the map, and
// `Coverage` says whether a change to that file would select the project's units. So the map may meet the need in any
// way that it likes: by an edge, by `extra_paths` or by a rule.
#include "advice/check/audit.h"

#include <algorithm>
#include <array>

#include "advice/check/coverage.h"
#include "discover/workflows.h"
#include "map/load/load.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

using Verdicts = std::vector<Verdict>;

std::string_view in_words(ecosystems::Purpose purpose) {
  constexpr std::array<std::string_view, 3> purposes = {"for its tests", "at run time", "to build"};
  return purposes.at(static_cast<size_t>(purpose));
}

// Whoever takes in a whole folder seldom needs its Markdown.
bool is_prose_in_folder(const discover::Use& use, const ListedFile& file) {
  return use.globs.empty() && file.path != use.path && file.path.ends_with(".md");
}

class Auditor {
 public:
  Auditor(const Map& map, const Tree& tree)
      : map_(map),
        tree_(tree),
        found_(discovered_for(map, tree)),
        survey_(found_->survey),
        classifier_(map),
        coverage_(map) {
    for (const discover::Project& project : survey_.projects) code_.push_back(classify_code(project.manifest));
  }

  Audit run() {
    for (size_t index = 0; index < survey_.projects.size(); ++index) {
      const discover::Project& project = survey_.projects[index];
      const auto is_ruled_out = [](const Verdict& verdict) {
        return verdict.effect->kind == Effect::Kind::none && verdict.kind != Verdict::Kind::unowned;
      };
      if (project.is_package && std::ranges::all_of(code_[index], is_ruled_out)) continue;
      if (!project.manifest.ecosystem->is_opaque) report_reading(project);
      if (project.is_package) audit_package(index);
    }
    for (const auto& [path, uses] : found_->uses)
      std::ranges::for_each(uses, [&](const discover::Use& use) { audit_use(use); });
    for (const discover::Resolution& resolution : found_->resolutions) audit_resolution(resolution);
    report_unshared();
    report_unverified();
    audit_workflows();
    if (audit_.unread == 0) report_unused_waivers();
    return std::move(audit_);
  }

 private:
  // Where a dependency leads, as the map sorts it.
  struct Target {
    std::string path;
    Verdicts verdicts;
    std::optional<UnitId> owner = {};
  };

  // A file of code stands for a project, since maps often give manifests a rule of their own.
  Verdicts classify_code(const ecosystems::Manifest& manifest) {
    const std::string source = join_path(manifest.directory, "src");
    const std::string& directory = tree_.below(source).empty() ? manifest.directory : source;
    return classifier_.classify(join_path(directory, concat("code", manifest.ecosystem->source_suffixes[0])),
                                FileMode::file);
  }

  std::vector<Target> targets_of(const discover::LocalDependency& dependency) {
    std::vector<Target> targets;
    targets.reserve(dependency.projects.size());
    for (const size_t project : dependency.projects)
      targets.push_back({survey_.projects[project].manifest.directory, code_[project]});
    return with_owners(std::move(targets));
  }

  // Those of retired units are left out.
  [[nodiscard]] std::vector<Target> with_owners(std::vector<Target> targets) const {
    for (Target& target : targets) {
      const Verdict& first = target.verdicts.front();
      if (first.owner && !is_top_by_default(*first.owner, target.path)) target.owner = first.owner;
    }
    std::erase_if(targets, [&](const Target& target) { return target.owner && map_.units[*target.owner].retired; });
    return targets;
  }

  [[nodiscard]] bool is_top_by_default(UnitId unit, std::string_view path) const {
    return map_.units[unit].root == "" && !path.empty();
  }

  void report_reading(const discover::Project& project) {
    const ecosystems::Manifest& manifest = project.manifest;
    std::vector<Problem>& warnings = audit_.findings.warnings;
    if (!project.part_of) ++(manifest.errors.empty() ? audit_.manifests : audit_.unread);
    for (Problem problem : manifest.errors) {
      problem.hint = "until this file can be read, its dependencies and those on it are not checked";
      warnings.push_back(std::move(problem));
    }
    warnings.insert(warnings.end(), manifest.warnings.begin(), manifest.warnings.end());
  }

  // The units that build or test a project, and the most that they can need of what it depends on.
  [[nodiscard]] std::map<UnitId, ecosystems::Purpose> users_of(size_t index) const {
    std::map<UnitId, ecosystems::Purpose> users;
    const std::string& directory = survey_.projects[index].manifest.directory;
    for (const Verdict& verdict : code_[index]) {
      const Effect& effect = *verdict.effect;
      if (!verdict.owner || effect.kind == Effect::Kind::none || is_top_by_default(*verdict.owner, directory)) continue;
      // One that borrows these files and depends on their package gets the rest along that edge.
      const std::optional<UnitId> holder = code_[index].front().owner;
      const auto leads_to_holder = [&](const Dependency<UnitId>& edge) { return edge.on == holder; };
      const Unit& user = map_.units[*verdict.owner];
      const bool is_elsewhere = user.root != directory;
      const bool depends_on_package =
          holder && map_.units[*holder].root == directory && std::ranges::any_of(user.depends, leads_to_holder);
      if (is_elsewhere && depends_on_package) continue;
      const bool only_tests = is_elsewhere && effect.classes == std::vector{tests_class};
      users.emplace(*verdict.owner, only_tests ? ecosystems::Purpose::test : ecosystems::Purpose::build);
    }
    return users;
  }

  void audit_package(size_t index) {
    const discover::Project& project = survey_.projects[index];
    const std::map<UnitId, ecosystems::Purpose> users = users_of(index);
    if (users.empty() && std::ranges::count(code_[index], Verdict::Kind::unowned, &Verdict::kind) != 0) {
      const std::string_view tool = project.manifest.tool;
      audit_.findings.warnings.push_back(
          {concat("this ", tool, tool.empty() ? "" : " ", "package is not in the map, so no job builds or tests it"),
           concat("add a package with 'root: ", shown_root(project.manifest.directory),
                  "', or a rule for that directory"),
           project.manifest.path});
    }
    // The surest and strongest comes first, and is the one reported.
    std::vector<const discover::LocalDependency*> dependencies;
    dependencies.reserve(project.dependencies.size());
    for (const discover::LocalDependency& dependency : project.dependencies) {
      // A warning has said why these are not known.
      if (dependency.requirement.certainty != ecosystems::Certainty::possible) dependencies.push_back(&dependency);
    }
    std::ranges::stable_sort(dependencies, std::greater<>(), [](const discover::LocalDependency* dependency) {
      return std::pair(dependency->requirement.certainty, dependency->requirement.purpose);
    });
    for (const auto& [unit, most] : users) {
      for (const discover::LocalDependency* dependency : dependencies) {
        const ecosystems::Purpose purpose = std::min(most, dependency->requirement.purpose);
        const std::vector<Target> targets = targets_of(*dependency);
        for (const Target& target : targets) {
          if (is_met(unit, purpose, target, targets) || is_waived(unit, target)) continue;
          if (reported_.emplace(map_.units[unit].package, target.path).second)
            report_lack(unit, purpose, target, dependency->requirement);
        }
      }
    }
  }

  // With lines, one manifest may serve several units, and one name may be declared by several roots.
  bool is_met(UnitId unit, ecosystems::Purpose purpose, const Target& target, const std::vector<Target>& namesakes) {
    if (coverage_.selects(unit, purpose, target.verdicts)) return true;
    if (!target.owner) return false;
    for (const Target& other : namesakes) {
      const bool same_package = other.owner && map_.units[*other.owner].package == map_.units[*target.owner].package;
      if (same_package && coverage_.selects(unit, purpose, other.verdicts)) return true;
    }
    return std::ranges::any_of(map_.packages[map_.units[unit].package].units, [&](UnitId sibling) {
      return map_.units[sibling].root == map_.units[unit].root && coverage_.selects(sibling, purpose, target.verdicts);
    });
  }

  bool is_waived(UnitId unit, const Target& target) {
    const PackageId package = map_.units[unit].package;
    return std::ranges::any_of(target.verdicts, [&](const Verdict& verdict) {
      if (!verdict.owner) return false;
      const PackageId other = map_.units[*verdict.owner].package;
      if (std::ranges::count(map_.packages[package].ignored_depends, other) == 0) return false;
      used_waivers_.emplace(package, other);
      return true;
    });
  }

  void report_lack(UnitId unit, ecosystems::Purpose purpose, const Target& target,
                   const ecosystems::Requirement& requirement) {
    const Package& package = map_.packages[map_.units[unit].package];
    const std::string where = concat(" of ", in_quotes(package.name), " (", map_.locate(package.place), ')');
    std::string needed = in_quotes(shown_root(target.path));
    std::string fault = "but a change there does not select it";
    std::string hint = concat("add that path to the 'extra_paths'", where, ", and see that no rule passes over it");
    if (target.owner) {
      const Package& other = map_.packages[map_.units[*target.owner].package];
      const Verdict& verdict = target.verdicts.front();
      const std::optional<LineId> own_line = map_.units[unit].line;
      const std::optional<LineId> other_line = map_.units[*target.owner].line;
      const auto would_select = [&](UnitId sibling) {
        return coverage_.selects(unit, purpose, {{verdict.kind, verdict.effect, sibling}});
      };
      // The map then has the dependency, and it leads to the package's root on another line.
      const bool on_another_line =
          own_line && other_line && own_line != other_line && std::ranges::any_of(other.units, would_select);
      if (!on_another_line && reaches_dependents(*verdict.effect)) {
        needed = in_quotes(other.name);
        fault = coverage_.selects(unit, ecosystems::Purpose::test, target.verdicts)
                    ? "but the map has only a weaker kind of dependency"
                    : "but the map lacks that dependency";
        hint = concat("put ", in_quotes(other.name), " in the 'depends'", where, " as '", name_of(purpose), '\'');
      }
      hint += ", or waive it in 'ignore_depends'";
    }
    if (target.owner == unit) hint = "see that no rule passes over that path, or takes it for a test";
    const bool is_certain = requirement.certainty == ecosystems::Certainty::certain;
    (is_certain ? audit_.findings.errors : audit_.findings.warnings)
        .push_back({concat(in_quotes(package.name), is_certain ? " needs " : " may need ", needed, ' ',
                           in_words(purpose), ", ", fault),
                    hint, requirement.file, requirement.place});
  }

  [[nodiscard]] std::vector<const ListedFile*> files_of(const discover::Use& use) const {
    std::vector<const ListedFile*> files;
    if (const ListedFile* file = tree_.find(use.path)) files.push_back(file);
    for (const ListedFile& file : tree_.below(use.path)) {
      if (use.takes(file.path)) files.push_back(&file);
    }
    std::erase_if(files, [&](const ListedFile* file) { return is_prose_in_folder(use, *file); });
    return files;
  }

  [[nodiscard]] bool is_test_of_its_package(std::string_view path) const {
    const std::optional<size_t> owner = found_->owner_of(path);
    if (!owner) return false;
    const discover::Package& package = found_->packages[*owner];
    return is_test_file(*survey_.projects[package.projects[0]].manifest.ecosystem, path_below(path, package.root));
  }

  // The units that build or test the package and that a change to the target would miss.
  std::vector<std::pair<UnitId, ecosystems::Purpose>> missing(size_t package, ecosystems::Purpose wanted,
                                                              const Target& target) {
    std::vector<std::pair<UnitId, ecosystems::Purpose>> missed;
    for (const auto& [unit, most] : users_of(found_->packages[package].projects[0])) {
      const ecosystems::Purpose purpose = std::min(most, wanted);
      if (!is_met(unit, purpose, target, {}) && !is_waived(unit, target)) missed.emplace_back(unit, purpose);
    }
    return missed;
  }

  void note_unshared(size_t package, const Target& target, const std::string& manifest) {
    if (!survey_.projects[found_->packages[package].projects[0]].workspace) return;
    for (const auto& [unit, purpose] : missing(package, ecosystems::Purpose::test, target))
      unshared_[{manifest, target.path}].insert(map_.packages[map_.units[unit].package].name);
  }

  // Each user is reported once, with the first file that would miss it.
  void audit_use(const discover::Use& use) {
    std::set<const discover::Use::User*> reported;
    for (const ListedFile* file : files_of(use)) {
      const std::vector<Target> targets = with_owners({{file->path, classifier_.classify(file->path, FileMode::file)}});
      const bool is_test = is_test_of_its_package(file->path);
      for (const discover::Use::User& user : use.users) {
        const bool counts = user.as != discover::FileClass::readme && (user.takes_tests || !is_test);
        if (targets.empty() || !counts || reported.contains(&user)) continue;
        const bool for_tests = user.as == discover::FileClass::tests;
        const auto missed =
            missing(user.package, for_tests ? ecosystems::Purpose::test : ecosystems::Purpose::build, targets[0]);
        if (!missed.empty()) reported.insert(&user);
        if (!missed.empty() && user.is_shared) note_unshared(user.package, targets[0], user.evidence.file);
        for (const auto& [unit, purpose] : missed) {
          if (user.is_shared || !reported_.emplace(map_.units[unit].package, file->path).second) continue;
          report_lack(
              unit, purpose, targets[0],
              {.name = "", .file = user.evidence.file, .place = user.evidence.place, .certainty = user.certainty});
        }
      }
    }
  }

  void audit_resolution(const discover::Resolution& resolution) {
    if (!resolution.replaces_files()) return;
    const std::string& path = resolution.paths[0];
    const Target target = {path, classifier_.classify(path, FileMode::file)};
    const auto is_its_root = [&](const discover::Project& project) {
      return project.manifest.workspace && project.manifest.directory == parent_directory(path);
    };
    const auto root = std::ranges::find_if(survey_.projects, is_its_root);
    for (const discover::Resolution::Reader& reader : resolution.readers)
      note_unshared(reader.package, target, root == survey_.projects.end() ? path : root->manifest.path);
  }

  void report_unshared() {
    for (const auto& [files, packages] : unshared_) {
      audit_.findings.warnings.push_back(
          {concat("this workspace shares ", in_quotes(files.second), ", but a change there does not select ",
                  join_some({packages.begin(), packages.end()}, 5)),
           "give that path a rule with 'run: all'", files.first});
    }
  }

  void report_unverified() {
    std::map<std::string_view, std::set<std::string>> packages_by_tool;
    for (const Unit& unit : map_.units) {
      const std::optional<size_t> package = unit.root && !unit.retired ? found_->package_at(*unit.root) : std::nullopt;
      if (map_.packages.size() < 2 || !package) continue;
      const std::string_view tool = survey_.projects[found_->packages[*package].projects[0]].manifest.tool;
      if (!tool.empty()) packages_by_tool[tool].insert(map_.packages[unit.package].name);
    }
    const bool has_guessed = map_.discovered == found_;
    for (const auto& [tool, packages] : packages_by_tool) {
      audit_.findings.warnings.push_back(
          {concat("the dependencies of ", join_some({packages.begin(), packages.end()}, 5),
                  " could not be verified: ciplan does not read the files of ", tool),
           has_guessed
               ? "each depends on the others of its tool, and on what its files name; add any other to its 'depends'"
               : "keep their 'depends' in step with those files yourself",
           map_.file_name});
    }
  }

  void audit_workflows() {
    for (const std::string& path : discover::classify_workflows(tree_).planning) {
      if (!std::ranges::all_of(classifier_.classify(path, FileMode::file),
                               [](const Verdict& verdict) { return verdict.effect->kind == Effect::Kind::none; }))
        continue;
      audit_.findings.warnings.push_back({"this workflow uses ciplan, but a change to it selects nothing",
                                          "take it out of the rule that passes over it, or give it one with 'run: all'",
                                          path});
    }
  }

  void report_unused_waivers() {
    for (const PackageId id : map_.packages.ids()) {
      const Package& package = map_.packages[id];
      for (const PackageId other : package.ignored_depends) {
        if (used_waivers_.contains({id, other})) continue;
        audit_.findings.warnings.push_back(
            {concat(in_quotes(package.name), " waives ", in_quotes(map_.packages[other].name),
                    ", but lacks no dependency on it"),
             "remove it from 'ignore_depends', where it would hide a new one", map_.file_name, package.place});
      }
    }
  }

  const Map& map_;
  const Tree& tree_;
  std::shared_ptr<const discover::Discovered> found_;
  const discover::Survey& survey_;
  Classifier classifier_;
  Coverage coverage_;
  std::vector<Verdicts> code_;  // By project.
  std::set<std::pair<PackageId, PackageId>> used_waivers_;
  std::set<std::pair<PackageId, std::string>> reported_;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> unshared_;  // Packages, by manifest and file.
  Audit audit_;
};

}  // namespace

Audit audit_map(const Map& map, const Tree& tree) { return Auditor(map, tree).run(); }

}  // namespace ciplan
