#include "app/steps/tags.h"

#include <set>

#include "app/steps/release_checks.h"
#include "git/history/tag_coverage.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

void check_tag_is_on_head(const git::Repository& repository, Tag::Use use, const git::Commit& head,
                          TagReleases& found) {
  const std::string& tag = found.tags.front();
  const std::optional<ObjectId> tagged = repository.resolve(concat(git::tag_refs, tag));
  if (!tagged || *tagged == head.id) return;
  if (use == Tag::Use::release) {
    throw Error(Exit::bad_input,
                concat("the tag ", in_quotes(tag), " is on ", tagged->hex(), ", but the head is ", head.id.hex()),
                "check out the tag");
  }
  found.warnings.push_back({concat("the tag ", in_quotes(tag), " already exists, at ", tagged->hex().substr(0, 12),
                                   ", but this plan is for ", head.id.hex().substr(0, 12)),
                            "choose a new version, or leave out --head"});
}

std::set<std::string> tags_of_commit(const git::Repository& repository, const std::optional<RemoteTags>& remote,
                                     const ObjectId& commit) {
  std::set<std::string> tags;
  for (const std::string& tag : repository.references(git::tag_refs)) {
    if (repository.resolve(concat(git::tag_refs, tag)) == commit) tags.insert(tag);
  }
  for (const auto& [tag, tagged] : remote.value_or(RemoteTags())) {
    if (tagged == commit) tags.insert(tag);
    if (tagged && tagged != commit) tags.erase(tag);
  }
  return tags;
}

std::string quoted_tags(std::vector<std::string> tags) {
  for (std::string& tag : tags) tag = in_quotes(tag);
  return concat(tags.size() == 1 ? "the tag " : "the tags ", join_some(tags, 5));
}

void add_releases_of(const TagIndex& index, const std::string& tag, TagReleases& found) {
  std::vector<Release> releases = resolve_tag(index, tag);
  if (releases.empty())
    found.warnings.push_back({concat("the tag ", in_quotes(tag), " releases nothing: it is under 'ignore_tags'")});
  std::ranges::move(releases, std::back_inserter(found.releases));
  found.tags.push_back(tag);
}

void warn_of_second_versions(const Map& map, TagReleases& found) {
  std::map<UnitId, std::string> first_tags;
  for (const Release& release : found.releases) {
    const auto [first, is_new] = first_tags.try_emplace(release.units.front(), release.tag);
    if (is_new) continue;
    found.warnings.push_back({concat("both ", in_quotes(first->second), " and ", in_quotes(release.tag), " release ",
                                     map.packages[release.package].name, ", whose tasks run only once"),
                              "to release one of them, name it"});
  }
}

// A tag that looks like a release and is refused stops them all, so that none is left out unnoticed.
void add_releases_at(const TagIndex& index, const std::set<std::string>& tags, const git::Commit& head,
                     TagReleases& found) {
  std::vector<Problem> refusals;
  std::vector<std::string> others;
  for (const std::string& tag : tags) {
    try {
      add_releases_of(index, tag, found);
    } catch (const Error& refusal) {
      if (is_meant_as_release(index, tag)) {
        refusals.push_back(refusal.problems().front());
      } else {
        others.push_back(tag);
      }
    }
  }
  if (!refusals.empty()) throw Error(Exit::bad_input, std::move(refusals));
  if (found.tags.empty()) {
    throw Error(Exit::bad_input,
                concat("the commit ", head.id.hex().substr(0, 12), " has no tag of a release",
                       others.empty() ? "" : ", only " + quoted_tags(others)),
                "tag it; if its tags exist elsewhere: git fetch --tags");
  }
  if (!others.empty()) {
    found.warnings.push_back(
        {"nothing is released by " + quoted_tags(others), "a tag must fit the 'tag' of some package's 'release'"});
  }
  sort_by_dependencies(index.map(), found.releases);
  warn_of_second_versions(index.map(), found);
}

}  // namespace

void TagReleases::move_roots(Map& map) const {
  for (const auto& [unit, root] : former_roots) map.units[unit].root = root;
}

TagReleases find_releases(const Checkout& checkout, const Map& map, const Tag& tag,
                          const std::optional<git::Commit>& head, Lack* lack) {
  Lack unwanted;
  if (lack == nullptr) lack = &unwanted;
  std::vector<std::string> existing;
  if (checkout.has_repository()) existing = checkout.repository().references(git::tag_refs);
  for (const auto& [name, commit] : tag.remote_tags.value_or(RemoteTags())) existing.push_back(name);
  const TagIndex index(map, existing);
  const std::optional<std::string> doubt =
      tag.use == Tag::Use::lookup || tag.remote_tags ? std::nullopt : git::why_tags_may_lack(checkout.repository());

  TagReleases found;
  if (tag.name) {
    add_releases_of(index, short_tag_name(*tag.name), found);
  } else {
    lack->tags = lack->tags || doubt.has_value();
    add_releases_at(index, tags_of_commit(checkout.repository(), tag.remote_tags, head.value().id), *head, found);
  }
  if (const std::vector<std::string> unread = tags_beside_latest(index, found.releases); !unread.empty()) {
    found.warnings.push_back(
        {concat("'latest' is judged without ", quoted_tags(unread), ", where no version can be read"),
         "list such tags under the release's 'ignore_tags'"});
  }
  if (tag.use == Tag::Use::lookup || found.releases.empty()) return found;

  if (tag.name) check_tag_is_on_head(checkout.repository(), tag.use, head.value(), found);
  check_releases(checkout, map, head.value(), tag.map_commit, found, *lack);
  // A release may be called the latest only because this clone lacks a higher tag.
  if (doubt && (!tag.name || std::ranges::any_of(found.releases, &Release::latest))) {
    lack->tags = true;
    found.warnings.push_back({concat(tag.name ? "'latest' is" : "the commit's tags and 'latest' are",
                                     " judged from the tags that are here, and ", *doubt),
                              "fetch them all: git fetch --tags"});
  }
  return found;
}

std::string short_tag_name(const std::string& name) {
  return name.starts_with(git::tag_refs) ? name.substr(git::tag_refs.size()) : name;
}

}  // namespace ciplan::app
