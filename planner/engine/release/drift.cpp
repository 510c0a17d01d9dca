#include "engine/release/drift.h"

#include <map>

#include "engine/release/tags.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

using DriftKind = DriftFinding::Kind;

// The roots on each side of a finding. They point into one vector, so they are in the order of the map.
struct DriftSides {
  std::set<const LineRoot*> named;
  std::set<const LineRoot*> others;
};

std::vector<LineId> lines_of_roots(const std::set<const LineRoot*>& roots) {
  std::vector<LineId> lines;
  for (const LineRoot* root : roots) lines.insert(lines.end(), root->lines.begin(), root->lines.end());
  return lines;
}

DriftFinding make_finding(DriftKind kind, PackageId package, const std::string& file, const DriftSides& sides) {
  return {kind,
          package,
          file,
          join_path((*sides.named.begin())->path, file),
          lines_of_roots(sides.named),
          lines_of_roots(sides.others),
          std::ranges::none_of(sides.named, [&](const LineRoot* root) { return root->head.contains(file); })};
}

std::set<std::string> shared_files(const GlobList& shared, const PackageRoots& package) {
  std::set<std::string> files;
  if (shared.empty()) return files;
  for (const LineRoot& root : package.roots) {
    for (const auto& [file, version] : root.head) {
      if (shared.matches(file)) files.insert(file);
    }
  }
  return files;
}

void compare_shared(const PackageRoots& package, const std::string& file, std::vector<DriftFinding>& findings) {
  DriftSides presence;
  for (const LineRoot& root : package.roots) {
    if (root.owns(file)) (root.head.contains(file) ? presence.named : presence.others).insert(&root);
  }
  if (!presence.others.empty())
    findings.push_back(make_finding(DriftKind::shared_missing, package.package, file, presence));

  // The finding points at the copy that was just edited, if one was.
  const auto edited = std::ranges::find_if(presence.named, [&](const LineRoot* root) { return root->changed(file); });
  const FileVersion model = (edited != presence.named.end() ? *edited : *presence.named.begin())->head.at(file);
  DriftSides content;
  for (const LineRoot* root : presence.named)
    (root->head.at(file) == model ? content.named : content.others).insert(root);
  if (!content.others.empty())
    findings.push_back(make_finding(DriftKind::shared_differs, package.package, file, content));
}

std::optional<DriftKind> drift_between(const LineRoot& changed, const LineRoot& sibling, const std::string& file) {
  if (version_at(changed.head, file) == version_at(sibling.head, file)) return std::nullopt;
  const std::optional<FileVersion> before = version_at(changed.base, file);
  if (before == version_at(sibling.base, file)) return before ? DriftKind::diverged : DriftKind::added;
  if (sibling.head.contains(file) && !sibling.changed(file)) return DriftKind::one_sided;
  return std::nullopt;
}

void compare_changed(const Map& map, const PackageRoots& package, const std::string& file,
                     std::vector<DriftFinding>& findings) {
  const std::vector<const LineRoot*> roots = package.comparable(file);
  std::map<DriftKind, DriftSides> by_kind;
  for (const LineRoot* root : roots) {
    if (!root->changed(file) || is_new_notes(map, package.package, *root, file)) continue;
    for (const LineRoot* sibling : roots) {
      const std::optional<DriftKind> kind = drift_between(*root, *sibling, file);
      if (!kind) continue;
      by_kind[*kind].named.insert(root);
      if (!sibling->changed(file)) by_kind[*kind].others.insert(sibling);
    }
  }
  for (const auto& [kind, sides] : by_kind) findings.push_back(make_finding(kind, package.package, file, sides));
}

std::string drift_clause(const Map& map, const DriftFinding& finding) {
  const std::string lines = lines_in_words(map, finding.lines);
  const std::string others = lines_in_words(map, finding.others);
  const std::string change = concat(finding.deleted ? "deleted" : "changed", " on ", lines, " but not on ", others);
  switch (finding.kind) {
    case DriftKind::shared_missing:
      return "is shared, but is missing on " + others;
    case DriftKind::shared_differs:
      return "is shared, but differs on " + others;
    case DriftKind::diverged:
      if (others.empty()) return concat("was the same on ", lines, ", and changed differently");
      return concat(change, ", where it was the same");
    case DriftKind::one_sided:
      return concat(change, ", where it already differed");
    case DriftKind::added:
      break;
  }
  return concat("added on ", lines, others.empty() ? ", but not alike" : " but not on ", others);
}

}  // namespace

bool is_new_notes(const Map& map, PackageId package, const LineRoot& root, std::string_view file) {
  const std::optional<ReleaseRule>& rule = map.packages[package].release;
  return rule && !root.base.contains(file) && !map.packages[package].shared.matches(file) &&
         is_notes_of_a_version(*rule, root.path, join_path(root.path, file));
}

std::vector<DriftFinding> compare_lines(const Map& map, const std::vector<PackageRoots>& packages) {
  std::vector<DriftFinding> findings;
  for (const PackageRoots& package : packages) {
    const std::set<std::string> shared = shared_files(map.packages[package.package].shared, package);
    for (const std::string& file : shared) compare_shared(package, file, findings);
    for (const std::string& file : package.changed_files()) {
      if (!shared.contains(file)) compare_changed(map, package, file, findings);
    }
  }
  std::ranges::stable_sort(findings, {}, severity_of);
  return findings;
}

std::vector<Problem> drift_gaps(const Map& map, const std::vector<PackageRoots>& packages) {
  std::vector<Problem> gaps;
  for (const PackageRoots& roots : packages) {
    const Package& package = map.packages[roots.package];
    for (const LineRoot& root : roots.roots) {
      if (root.is_on_both_sides()) continue;
      gaps.push_back(
          {concat("the root ", in_quotes(shown_root(root.path)), " of ", package.name, " has no files in the ",
                  root.head.empty() ? "head" : "base", ", so only 'shared' is checked there")});
    }
    for (const Glob& glob : package.shared.included) {
      if (!shared_files({{glob}, {}}, roots).empty()) continue;
      gaps.push_back(
          {concat(in_quotes(glob.pattern()), " under 'shared' matches no file on any line of ", package.name),
           "write it relative to the roots, or remove it", map.file_name, package.shared_place});
    }
  }
  return gaps;
}

DriftSeverity severity_of(const DriftFinding& finding) {
  if (finding.kind == DriftKind::shared_missing || finding.kind == DriftKind::shared_differs)
    return DriftSeverity::error;
  return finding.kind == DriftKind::diverged ? DriftSeverity::warning : DriftSeverity::note;
}

std::string drift_text(const Map& map, const DriftFinding& finding) {
  return printable(concat(finding.path, ' ', drift_clause(map, finding)));
}

std::string_view name_of(DriftFinding::Kind kind) {
  constexpr std::array names = {"shared_missing", "shared_differs", "diverged", "one_sided", "added"};
  return names.at(static_cast<size_t>(kind));
}

std::string_view name_of(DriftSeverity severity) {
  constexpr std::array names = {"error", "warning", "note"};
  return names.at(static_cast<size_t>(severity));
}

}  // namespace ciplan
