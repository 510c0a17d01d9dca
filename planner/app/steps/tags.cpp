#include "app/steps/tags.h"

#include <set>

#include "git/history/tag_coverage.h"
#include "git/objects/tree.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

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

void check_tag_is_on_head(const git::Repository& repository, Tag::Use use, const git::Commit& head,
                          TagReleases& found) {
  const std::optional<ObjectId> tagged = repository.resolve(concat(git::tag_refs, found.tag));
  if (!tagged || *tagged == head.id) return;
  if (use == Tag::Use::release) {
    throw Error(Exit::bad_input,
                concat("the tag ", in_quotes(found.tag), " is on ", tagged->hex(), ", but the head is ", head.id.hex()),
                "check out the tag");
  }
  found.warnings.push_back({concat("the tag ", in_quotes(found.tag), " already exists, at ",
                                   tagged->hex().substr(0, 12), ", but this plan is for ", head.id.hex().substr(0, 12)),
                            "choose a new version, or leave out --head"});
}

// A release may be called the latest only because this clone lacks a higher tag.
void doubt_latest(const git::Repository& repository, TagReleases& found) {
  if (std::ranges::none_of(found.releases, &Release::latest)) return;
  const std::optional<std::string> why = git::why_tags_may_lack(repository);
  if (!why) return;
  found.lack.tags = true;
  found.warnings.push_back(
      {concat("'latest' is judged from the tags that are here, and ", *why), "fetch them all: git fetch --tags"});
}

}  // namespace

TagReleases find_releases(const Checkout& checkout, const Map& map, const Tag& tag,
                          const std::optional<git::Commit>& head) {
  TagReleases found = {short_tag_name(tag.name)};
  std::vector<std::string> existing;
  if (checkout.has_repository()) existing = checkout.repository().references(git::tag_refs);
  if (tag.remote_tags) existing.insert(existing.end(), tag.remote_tags->begin(), tag.remote_tags->end());
  found.releases = resolve_tag(map, found.tag, existing);
  if (tag.use == Tag::Use::lookup) return found;

  check_tag_is_on_head(checkout.repository(), tag.use, head.value(), found);
  check_releases(checkout.repository(), map, found.releases, head.value());
  if (!tag.remote_tags) doubt_latest(checkout.repository(), found);
  return found;
}

std::string short_tag_name(const std::string& name) {
  return name.starts_with(git::tag_refs) ? name.substr(git::tag_refs.size()) : name;
}

NotesState find_notes(const git::Repository& repository, const ObjectId& tree, const std::string& path) {
  const std::optional<git::FileAtPath> file = git::read_file_at(repository, tree, path);
  if (!file) return NotesState::missing;
  const bool is_blank = decode_text(file->content).find_first_not_of(" \t\n\v\f") == std::string::npos;
  return is_blank ? NotesState::blank : NotesState::written;
}

}  // namespace ciplan::app
