// For each root and each changed file, the change on every other root is applied in turn to this root's version: by
// taking the new version if the two were the same, and otherwise by a three-way merge. What cannot be applied is left
// out, with the reason.
#include "engine/release/sibling_edits.h"

#include "engine/release/drift.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

using MaybeFile = std::optional<FileVersion>;

struct Carried {
  MaybeFile file = {};
  std::string_view obstacle = {};
};

// Makes the change `from` -> `to` in a sibling's file.
Carried carry_change(const MaybeFile& from, const MaybeFile& to, const MaybeFile& sibling, const MergeContent& merge) {
  const auto any_is = [&](FileMode mode) {
    return std::ranges::any_of(std::array{from, to, sibling},
                               [&](const MaybeFile& file) { return file && file->mode == mode; });
  };
  if (sibling == to) return {to};
  if (any_is(FileMode::submodule)) return {.obstacle = "it is a submodule"};
  if (sibling == from) return {to};
  if (!sibling) return {.obstacle = "there is no such file"};
  if (!to) return {.obstacle = "it is not the same as the file that was deleted"};
  if (!from) return {.obstacle = "another file has that name"};
  if (any_is(FileMode::symlink)) return {.obstacle = "it differs, and a symlink cannot be merged"};
  const FileMode mode = from->mode == to->mode ? sibling->mode : to->mode;
  if (from->id == to->id || sibling->id == to->id) return {FileVersion{mode, sibling->id}};
  const std::optional<ObjectId> id = sibling->id == from->id ? to->id : merge(from->id, sibling->id, to->id);
  if (!id) return {.obstacle = "it differs, and the change does not merge cleanly"};
  return {FileVersion{mode, *id}};
}

// Whether a file is where this one needs a directory, or a directory is at its path.
bool is_path_taken(const LineRoot& root, const FileVersions& files, const std::string& file) {
  for (std::string_view above = parent_directory(file); !above.empty(); above = parent_directory(above)) {
    if (files.contains(above)) return true;
  }
  const auto is_below = [&](const std::string& path) { return is_within(path, file); };
  const auto next = files.lower_bound(file + '/');
  return (next != files.end() && is_below(next->first)) || std::ranges::any_of(root.inner_roots, is_below);
}

class SiblingEditor {
 public:
  SiblingEditor(const Map& map, const MergeContent& merge) : map_(map), merge_(merge) {}

  void edit_root(const PackageRoots& package, const LineRoot& target, const std::set<std::string>& changed) {
    FileVersions remaining = target.head;
    FileVersions additions;
    for (const std::string& file : changed) {
      if (!target.owns(file)) continue;
      const MaybeFile before = version_at(target.head, file);
      const MaybeFile after = carried_version(package, target, file);
      if (before == after) continue;
      if (!before) additions.emplace(file, *after);
      if (before) result_.edits.push_back({join_path(target.path, file), before, after});
      if (!after) remaining.erase(file);
    }
    // Last, since a deletion may make room.
    for (const auto& [file, version] : additions) {
      if (is_path_taken(target, remaining, file)) {
        leave_out(target, file, "a file or a directory is in its way");
        continue;
      }
      remaining.emplace(file, version);
      result_.edits.push_back({join_path(target.path, file), std::nullopt, version});
    }
  }

  SiblingEdits finish() {
    // Two packages may have the same roots.
    std::vector<FileEdit>& edits = result_.edits;
    std::ranges::stable_sort(edits, {}, &FileEdit::path);
    edits.erase(std::ranges::unique(edits, {}, &FileEdit::path).begin(), edits.end());
    return std::move(result_);
  }

 private:
  MaybeFile carried_version(const PackageRoots& package, const LineRoot& target, const std::string& file) {
    const auto was_same = [&](const LineRoot* source) {
      return version_at(source->base, file) == version_at(target.base, file);
    };
    std::vector<const LineRoot*> sources = package.comparable(file);
    std::erase_if(sources, [&](const LineRoot* source) {
      return source == &target || !source->changed(file) || is_new_notes(map_, package.package, *source, file);
    });
    std::ranges::stable_partition(sources, was_same);

    MaybeFile version = version_at(target.head, file);
    for (const LineRoot* source : sources) {
      Carried carried = carry_change(version_at(source->base, file), version_at(source->head, file), version, merge_);
      // Such a file was most likely ported by hand, and a merge could add the same thing twice.
      const bool was_edited_apart = !was_same(source) && target.changed(file);
      const bool has_change_already = carried.obstacle.empty() && carried.file == version;
      if (was_edited_apart && !has_change_already) carried.obstacle = "it already differed, and was changed too";
      if (carried.obstacle.empty()) {
        version = carried.file;
        continue;
      }
      leave_out(target, file, concat(carried.obstacle, " (from ", lines_in_words(map_, source->lines), ')'));
      // Lines that were the same now disagree, and neither has the better claim.
      if (was_same(source)) return version_at(target.head, file);
    }
    return version;
  }

  void leave_out(const LineRoot& target, const std::string& file, std::string_view why) {
    result_.left_out.push_back({concat("left out ", printable(join_path(target.path, file)), ": ", why)});
  }

  const Map& map_;
  const MergeContent& merge_;
  SiblingEdits result_;
};

}  // namespace

SiblingEdits edit_siblings(const Map& map, const std::vector<PackageRoots>& packages, const MergeContent& merge) {
  SiblingEditor editor(map, merge);
  for (const PackageRoots& package : packages) {
    const std::set<std::string> changed = package.changed_files();
    for (const LineRoot& target : package.roots) {
      if (target.is_on_both_sides()) editor.edit_root(package, target, changed);
    }
  }
  return editor.finish();
}

}  // namespace ciplan
