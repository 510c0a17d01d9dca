#include "cli/release_checks.h"

#include <set>

#include "git/history/tag_coverage.h"
#include "git/links/symlinks.h"
#include "git/objects/tree.h"
#include "support/text.h"

namespace ciplan::cli {

NotesState find_notes(const git::Repository& repository, const ObjectId& tree, const std::string& path) {
  const std::optional<git::FileAtPath> file = git::read_file_at(repository, tree, path);
  if (!file) return NotesState::missing;
  const bool is_blank = decode_text(file->content).find_first_not_of(" \t\n\v\f") == std::string::npos;
  return is_blank ? NotesState::blank : NotesState::written;
}

void check_releases(const git::Repository& repository, const Map& map, const std::vector<Release>& releases,
                    const git::Commit& commit) {
  const std::string in_commit = " in the commit " + commit.id.hex().substr(0, 12);
  std::vector<Problem> problems;
  std::set<std::string> checked;  // Lines and packages may share a root or a notes file.
  for (const Release& release : releases) {
    for (const UnitId id : release.units) {
      const Unit& unit = map.units[id];
      if (!unit.root || !checked.insert(*unit.root).second) continue;
      const std::optional<git::TreeEntry> entry = git::find_entry(repository, commit.tree, *unit.root);
      if (entry && entry->mode != FileMode::file && entry->mode != FileMode::executable) continue;
      problems.push_back(
          {concat("the root of ", unit.name, " is missing: there is no directory ", *unit.root, in_commit),
           "tag a commit that has it, or correct 'root' in the map"});
    }
    if (release.notes.empty() || release.post_release || !checked.insert(release.notes).second) continue;
    const NotesState notes = find_notes(repository, commit.tree, release.notes);
    if (notes == NotesState::written) continue;
    problems.push_back({concat("the notes for ", map.packages[release.package].name, ' ', release.version, " are ",
                               notes == NotesState::blank ? "empty" : "missing", in_commit, ": ", release.notes),
                        "write that file, commit it, and tag that commit"});
  }
  if (!problems.empty()) throw Error(Exit::refused, std::move(problems));
}

std::optional<Problem> doubt_latest(const git::Repository& repository, const std::vector<Release>& releases) {
  if (std::ranges::none_of(releases, &Release::latest)) return std::nullopt;
  const std::optional<std::string> why = git::why_tags_may_lack(repository);
  if (!why) return std::nullopt;
  return Problem{concat("'latest' is judged from the tags that are here, and ", *why),
                 "fetch them all: git fetch --tags"};
}

}  // namespace ciplan::cli
