#include "app/steps/release_checks.h"

#include <set>

#include "app/drift.h"
#include "app/steps/stated_versions.h"
#include "git/objects/tree.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

bool has_root(const git::Repository& repository, const git::Commit& commit, const std::string& root) {
  const std::optional<git::TreeEntry> entry = git::find_entry(repository, commit.tree, root);
  return entry && entry->mode != FileMode::file && entry->mode != FileMode::executable;
}

std::string in_the_commit(const git::Commit& commit) { return " in the commit " + commit.id.hex().substr(0, 12); }

// Such as 0.0.0, 0.0.0-development or @VERSION@: the build puts the real one in.
bool is_placeholder(std::string_view version) {
  if (version.starts_with('v')) version.remove_prefix(1);
  return version.substr(0, version.find_first_not_of("0123456789.")).find_first_not_of("0.") == std::string_view::npos;
}

struct ReleaseChecker {
  const git::Repository& repository;
  Trees& trees;
  const Map& map;
  const git::Commit& head;
  const std::optional<git::Commit>& map_commit;
  bool map_is_foreign;
  TagReleases& found;
  FetchList& to_fetch;

  std::vector<Problem> refusals = {};
  std::vector<Problem> unread = {};
  std::set<std::string> said = {};  // Lines, packages and tags may share a root or a notes file.

  void run() {
    find_former_roots();
    for (Release& release : found.releases) {
      const std::optional<std::string> root_today = release.root;
      for (const UnitId unit : release.units) {
        if (map.units[unit].root == root_today) release.root = root_of(unit);
        check_root(release, unit);
      }
      release.notes = notes_path(rule_of(release), release.root, release.version);
      if (release.notes.empty() || release.post_release) continue;
      reading(Mismatch::error, [&] { check_notes(release, root_today); });
    }
    // A map from elsewhere may have lines that this commit never had.
    if (!map_is_foreign) reading(Mismatch::error, [&] { check_shared_files(); });
    if (!unread.empty()) throw Error(Exit::environment, std::move(unread));
    if (!refusals.empty()) throw Error(Exit::refused, std::move(refusals));
  }

  [[nodiscard]] const ReleaseRule& rule_of(const Release& release) const {
    return *map.packages[release.package].release;
  }

  [[nodiscard]] std::optional<std::string> root_of(UnitId unit) const {
    const auto former = found.former_roots.find(unit);
    return former == found.former_roots.end() ? map.units[unit].root : former->second;
  }

  void report(Mismatch level, Problem problem) {
    if (!said.insert(problem.message).second) return;
    (level == Mismatch::error ? refusals : found.warnings).push_back(std::move(problem));
  }

  // Goes on after a blob that is not here, so that one fetch brings them all.
  void reading(Mismatch level, const std::function<void()>& check) {
    try {
      check();
    } catch (const git::NotFetched& absent) {
      if (!to_fetch.objects.insert(absent.id()).second && level != Mismatch::error) return;
      Problem problem = absent.problems().front();
      if (level != Mismatch::error) problem.message.insert(0, "a manifest's version is not checked: ");
      (level == Mismatch::error ? unread : found.warnings).push_back(std::move(problem));
    }
  }

  // Where two lines have had one directory, only a tag can tell whose code is in it.
  void find_former_roots() {
    std::set<UnitId> released;
    for (const Release& release : found.releases) released.insert(release.units.begin(), release.units.end());
    for (const UnitId id : map.units.ids()) {
      const Unit& unit = map.units[id];
      const std::vector<std::string> roots = former_roots_of(map, id);
      if (unit.retired || roots.empty() || !unit.root || has_root(repository, head, *unit.root)) continue;
      const auto former = std::ranges::find_if(roots, [&](const std::string& root) {
        const auto has_it = [&](UnitId sibling) { return map.units[sibling].root == root; };
        return has_root(repository, head, root) &&
               (released.contains(id) || std::ranges::none_of(map.packages[unit.package].units, has_it));
      });
      if (former == roots.end()) continue;
      found.former_roots.emplace(id, *former);
      report(Mismatch::warn, {concat(unit.name, " is taken from its former root ", shown_root(*former),
                                     ", since there is no directory ", *unit.root, in_the_commit(head))});
    }
  }

  void check_shared_files() {
    for (const DriftFinding& finding : find_shared_drift(repository, map, head)) {
      if (std::ranges::count(found.releases, finding.package, &Release::package) != 0)
        report(Mismatch::error, {drift_text(map, finding), "make the copies the same, and tag that commit"});
    }
  }

  void check_root(const Release& release, UnitId unit) {
    const std::optional<std::string> root = root_of(unit);
    if (!root) return;
    if (!has_root(repository, head, *root)) {
      if (!said.insert(*root).second) return;
      report(Mismatch::error, {concat("the root of ", map.units[unit].name, " is missing: there is no directory ",
                                      *root, in_the_commit(head)),
                               map_is_foreign ? "if it was elsewhere then, name that under the release's 'former_roots'"
                                              : "tag a commit that has it, or correct 'root' in the map"});
    } else if (const Mismatch level = rule_of(release).manifest_version; level != Mismatch::ignore) {
      reading(level, [&] { check_manifests(release, *root, level); });
    }
  }

  void check_manifests(const Release& release, const std::string& root, Mismatch level) {
    const StatedVersions stated = find_stated_versions(*trees.of(head.tree), root);
    for (Problem problem : stated.unreadable) {
      problem.message.insert(0, "the version in this manifest cannot be checked: ");
      report(level, std::move(problem));
    }
    for (const ecosystems::StatedVersion& version : stated.versions) {
      if (is_placeholder(version.text) || is_same_version(version.text, release.version)) continue;
      report(level, {concat("the tag ", in_quotes(release.tag), " says ", release.version, ", but ",
                            printable(version.file), " says ", in_quotes(version.text)),
                     "correct one of them; if the build sets the version, give the release 'manifest_version: ignore'",
                     version.file, version.place});
    }
  }

  void check_notes(Release& release, const std::optional<std::string>& root_today) {
    const ReleaseRule& rule = rule_of(release);
    const std::string subject = concat("the notes for ", map.packages[release.package].name, ' ', release.version);
    std::optional<git::FileAtPath> file = git::read_file_at(repository, head.tree, release.notes);
    if (!file && map_commit) file = find_later_notes(release, root_today);
    if (!file || !has_text(file->content)) {
      if (!said.insert(release.notes).second) return;
      report(Mismatch::error,
             {concat(subject, " are ", file ? "empty" : "missing", in_the_commit(head),
                     !file && map_commit ? ", and" + in_the_commit(*map_commit) : "", ": ", release.notes),
              !file && map_commit ? "write that file, and commit it where the map is"
                                  : "write that file, commit it, and tag that commit"});
      return;
    }
    if (!release.notes_commit.empty()) {
      report(Mismatch::warn, {concat(subject, " are not", in_the_commit(head), ", and are taken from the commit ",
                                     release.notes_commit.substr(0, 12), ": ", release.notes)});
    }
    if (!rule.notes_must_mention_version() || mentions_version(decode_text(file->content), release.version)) return;
    report(rule.notes_version, {concat(printable(release.notes), " never mentions ", release.version),
                                "add its entry, or give the release 'notes_version: ignore'", release.notes});
  }

  // An old tag cannot be moved, so its notes may have been written since.
  std::optional<git::FileAtPath> find_later_notes(Release& release,
                                                  const std::optional<std::string>& root_today) const {
    for (std::string path : {notes_path(rule_of(release), root_today, release.version), release.notes}) {
      std::optional<git::FileAtPath> file = git::read_file_at(repository, map_commit->tree, path);
      if (!file || !has_text(file->content)) continue;
      release.notes = std::move(path);
      release.notes_commit = map_commit->id.hex();
      return file;
    }
    return std::nullopt;
  }
};

}  // namespace

void check_releases(const Checkout& checkout, const Map& map, const git::Commit& head,
                    const std::optional<git::Commit>& map_commit, TagReleases& found, FetchList& to_fetch) {
  const bool map_is_foreign = map_commit || checkout.location().map_file;
  ReleaseChecker{checkout.repository(), checkout.trees(), map, head, map_commit, map_is_foreign, found, to_fetch}.run();
}

void warn_of_absent_roots(const git::Repository& repository, const Map& map, const git::Commit& head, Plan& plan) {
  std::set<UnitId> seen;
  std::vector<std::string> absent;
  for (const PlannedTask& task : plan.tasks) {
    const Unit& unit = map.unit_of(task.task);
    if (task.action != Action::run || !unit.root || !seen.insert(map.tasks[task.task].unit).second) continue;
    if (!has_root(repository, head, *unit.root)) absent.push_back(unit.name);
  }
  if (absent.empty()) return;
  plan.warnings.push_back({concat("tasks run for what has no root", in_the_commit(head), ": ", join_some(absent, 5)),
                           "leave them out with --skip"});
}

bool has_text(std::string_view notes) { return decode_text(notes).find_first_not_of(" \t\n\v\f") != std::string::npos; }

}  // namespace ciplan::app
