// A glob has an effect if some file matches it and, in a rule, that rule gives the file's verdict. The search stops at
// the first such file, and looks only below the folders that the glob spells out.
#include "advice/check/lint_globs.h"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

#include "engine/plan/classify.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

class GlobLinter {
 public:
  GlobLinter(const Map& map, const ChangedPaths& files) : map_(map), files_(files), classifier_(map) {}

  std::vector<Problem> run() {
    for (const RuleId rule : map_.rules.ids()) {
      const Rule& text = map_.rules[rule];
      if (text.task_key == "paths") lint_list(text.match, {""}, "paths", text.place);
      if (text.task_key.empty() && text.place.line != 0) lint_rule(rule);
    }
    for (const PathCondition& condition : map_.conditions) {
      for (const GlobList& list : condition.lists)
        lint_list(list, {""}, condition.wants_change ? "if_changed" : "if_unchanged", condition.place);
    }
    std::set<std::string_view> sampled;
    for (const Matrix& matrix : map_.matrices) {
      if (!matrix.sample || !sampled.insert(matrix.written_name).second) continue;
      for (const KeptRows& kept : matrix.sample->keep_for) lint_list(kept.paths, {""}, "keep_for", kept.place);
    }
    lint_extra_paths();
    for (const PackageId id : map_.packages.ids()) {
      const Package& package = map_.packages[id];
      if (!package.shared.empty()) lint_list(package.shared, roots_of({id}), "shared", package.shared_place);
    }
    if (map_.symlinks) lint_list(*map_.symlinks, {""}, "symlinks", {});
    return std::move(warnings_);
  }

 private:
  using Roots = std::vector<std::string_view>;
  using Visit = std::function<bool(const ChangedPath& file, std::string_view root)>;

  // What became of the files that one glob of a rule matches.
  struct GlobEffect {
    bool decides = false;
    bool matches_text = false;
    std::optional<Verdict> taken_by = {};
  };

  void warn(Place place, std::string message, std::string hint) {
    warnings_.push_back({std::move(message), std::move(hint), map_.file_name, place});
  }

  // Of all packages, if none is named.
  [[nodiscard]] Roots roots_of(const std::vector<PackageId>& packages) const {
    Roots roots;
    const auto add = [&](const Unit& unit) {
      if (unit.root && !unit.retired) roots.emplace_back(*unit.root);
    };
    if (packages.empty()) std::ranges::for_each(map_.units, add);
    for (const PackageId package : packages) {
      for (const UnitId unit : map_.packages[package].units) add(map_.units[unit]);
    }
    return roots;
  }

  // Whether `accept` takes a file that the glob matches below a root. What cannot be seen is taken on trust.
  [[nodiscard]] bool any_match(const Glob& glob, const Roots& roots, const Visit& accept = nullptr) const {
    std::vector<std::string_view> fixed = glob.fixed_directories();
    fixed.erase(std::ranges::unique(fixed).begin(), fixed.end());
    for (const std::string_view root : roots) {
      for (const std::string_view below : fixed) {
        const std::string directory = join_path(root, below);
        if (hides_its_files(files_, directory)) return true;
        for (const ChangedPath& file : files_below(files_, directory)) {
          if (glob.matches(path_below(file.path, root)) && (!accept || accept(file, root))) return true;
        }
      }
    }
    return false;
  }

  void lint_exclusions(const GlobList& list, const Roots& roots, std::string_view key, Place place) {
    for (const Glob& glob : list.excluded) {
      if (!any_match(glob, roots)) warn_of_no_match("!" + glob.pattern(), key, place);
    }
  }

  void lint_list(const GlobList& list, const Roots& roots, std::string_view key, Place place) {
    for (const Glob& glob : list.included) {
      if (!any_match(glob, roots)) warn_of_no_match(glob.pattern(), key, place);
    }
    lint_exclusions(list, roots, key, place);
  }

  // One glob, such as `tests/{name}/`, may stand for many packages, and need match for only one of them.
  void lint_extra_paths() {
    std::set<std::tuple<uint32_t, uint32_t, size_t>> settled;
    for (const bool warns : {false, true}) {
      for (const Package& package : map_.packages) {
        const Place place = package.extra_paths_place;
        const std::vector<Glob>& globs = package.extra_paths.included;
        for (size_t at = 0; at < globs.size(); ++at) {
          if (!warns && !any_match(globs[at], {""})) continue;
          if (settled.emplace(place.line, place.column, at).second && warns)
            warn_of_no_match(globs[at].pattern(), "extra_paths", place);
        }
        if (warns) lint_exclusions(package.extra_paths, {""}, "extra_paths", place);
      }
    }
  }

  void warn_of_no_match(std::string_view pattern, std::string_view key, Place place) {
    const bool from_root = key == "inside" || key == "shared";
    warn(place, concat(in_quotes(pattern), " in '", key, "' matches no file"),
         concat("correct it or remove it; it starts at ", from_root ? "a package's root" : "the top",
                ", and a directory ends in '/'"));
  }

  GlobEffect effect_of_glob(RuleId id, const Glob& glob, std::string_view key, const Roots& roots) {
    GlobEffect effect;
    effect.decides = any_match(glob, roots, [&](const ChangedPath& file, std::string_view root) {
      effect.matches_text = true;
      for (const Verdict& verdict : classifier_.classify(file)) {
        if (verdict.kind == Verdict::Kind::own_file) return true;
        if (key == "inside" && (!verdict.owner || map_.units[*verdict.owner].root != root)) continue;
        if (key == "outside" && verdict.owner) continue;
        if (verdict.rule == id) return true;
        const bool earlier = verdict.rule && *verdict.rule < id;
        if (earlier && !effect.taken_by && classifier_.matches(id, file.path, verdict.owner)) effect.taken_by = verdict;
      }
      return false;
    });
    return effect;
  }

  void lint_rule(RuleId id) {
    const Rule& rule = map_.rules[id];
    const size_t first = warnings_.size();
    bool decides = false;
    std::optional<Verdict> taken_by;
    for (const auto& [key, list] :
         {std::pair{"match", &rule.match}, {"inside", &rule.inside}, {"outside", &rule.outside}}) {
      const Roots roots = list == &rule.inside && !list->empty() ? roots_of(rule.packages) : Roots{""};
      for (const Glob& glob : list->included) {
        const GlobEffect effect = effect_of_glob(id, glob, key, roots);
        decides |= effect.decides;
        if (effect.decides) continue;
        if (effect.taken_by) {
          taken_by = effect.taken_by;
          warn_of_shadow(rule, concat(in_quotes(glob.pattern()), " in '", key, '\''), *taken_by);
        } else if (effect.matches_text) {
          warn(rule.place,
               concat(in_quotes(glob.pattern()), " in '", key, "' matches only files that this rule is not for"),
               "'outside' takes files with no owner, 'inside' and 'as' files with one, and 'packages' only theirs");
        } else {
          warn_of_no_match(glob.pattern(), key, rule.place);
        }
      }
      lint_exclusions(*list, roots, key, rule.place);
    }
    if (decides || warnings_.size() - first < 2) return;
    warnings_.resize(first);
    if (taken_by) {
      warn_of_shadow(rule, "this rule", *taken_by);
    } else {
      warn(rule.place, "this rule matches no file", "correct its globs, or remove it");
    }
  }

  void warn_of_shadow(const Rule& rule, std::string_view subject, const Verdict& earlier) {
    warn(rule.place,
         concat(subject, " is shadowed: earlier rules take every file that it matches, as at ",
                map_.locate(map_.rules[*earlier.rule].place)),
         "move it up, or remove it");
  }

  const Map& map_;
  const ChangedPaths& files_;
  Classifier classifier_;
  std::vector<Problem> warnings_;
};

}  // namespace

std::vector<Problem> lint_globs(const Map& map, const ChangedPaths& files) { return GlobLinter(map, files).run(); }

std::span<const ChangedPath> files_below(const ChangedPaths& files, std::string_view directory) {
  const std::string prefix = directory.empty() ? "" : concat(directory, '/');
  const auto first = std::ranges::lower_bound(files, prefix, {}, &ChangedPath::path);
  return {first, std::partition_point(first, files.end(),
                                      [&](const ChangedPath& file) { return file.path.starts_with(prefix); })};
}

bool hides_its_files(const ChangedPaths& files, std::string_view directory) {
  for (; !directory.empty(); directory = parent_directory(directory)) {
    const auto found = std::ranges::lower_bound(files, directory, std::less<>(), &ChangedPath::path);
    if (found != files.end() && found->path == directory) return found->is_symlink || found->is_submodule;
  }
  return false;
}

}  // namespace ciplan
