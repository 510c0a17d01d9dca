#include "app/steps/tags.h"

#include <set>

#include "app/steps/release_checks.h"
#include "git/history/tag_coverage.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

constexpr std::string_view fetch_all_tags =
    "fetch every tag: git config remote.origin.tagOpt --tags && git fetch origin";

// The remote's word counts first, since a checkout may have made a tag of its own.
void check_tag_is_on_head(const git::Repository& repository, const std::optional<RemoteTags>& remote,
                          const git::Commit& head, const std::string& tag) {
  std::optional<ObjectId> tagged = remote && remote->contains(tag) ? remote->at(tag) : std::nullopt;
  if (!tagged) tagged = repository.resolve(concat(git::tag_refs, tag));
  if (!tagged || *tagged == head.id) return;
  throw Error(Exit::bad_input,
              concat("the tag ", in_quotes(tag), " is on ", tagged->hex(), ", but the head is ", head.id.hex()),
              "release the tag's own commit, or choose a new version");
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

void refuse_second_versions(const Map& map, const std::vector<Release>& releases) {
  std::map<UnitId, std::string> first_tags;
  std::vector<Problem> refusals;
  for (const Release& release : releases) {
    const auto [first, is_new] = first_tags.try_emplace(release.units.front(), release.tag);
    if (is_new) continue;
    refusals.push_back({concat("both ", in_quotes(first->second), " and ", in_quotes(release.tag), " release ",
                               map.packages[release.package].name, ", but one build has one version"),
                        "release each tag by its name, or delete one of them"});
  }
  if (!refusals.empty()) throw Error(Exit::refused, std::move(refusals));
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
  refuse_second_versions(index.map(), found.releases);
}

// A wrong `latest` would send every new user to an old version.
void withdraw_unproven_latest(const TagIndex& index, const std::optional<std::string>& why_tags_lack,
                              TagReleases& found, FetchList& to_fetch) {
  std::set<std::string> warned;
  for (Release& release : found.releases) {
    if (!release.latest) continue;
    const std::vector<std::string> higher = unreadable_tags_above(index, release);
    if (higher.empty() && !why_tags_lack) continue;
    release.latest = false;
    to_fetch.tags = to_fetch.tags || higher.empty();
    if (!warned.insert(release.tag).second) continue;
    const std::string start = concat(in_quotes(release.tag), " is not called the latest, since ");
    if (higher.empty()) {
      found.warnings.push_back(
          {concat(start, "a higher tag may be missing: ", *why_tags_lack), std::string(fetch_all_tags)});
    } else {
      found.warnings.push_back({concat(start, quoted_tags(higher), " may be higher"),
                                "list tags that are no releases under the release's 'ignore_tags'"});
    }
  }
}

}  // namespace

void TagReleases::move_roots(Map& map) const {
  for (const auto& [unit, root] : former_roots) map.units[unit].root = root;
}

TagReleases find_releases(const Checkout& checkout, const Map& map, const Tag& tag,
                          const std::optional<git::Commit>& head, FetchList* to_fetch) {
  FetchList unwanted;
  if (to_fetch == nullptr) to_fetch = &unwanted;
  std::vector<std::string> existing;
  if (checkout.has_repository()) existing = checkout.repository().references(git::tag_refs);
  for (const auto& [name, commit] : tag.remote_tags.value_or(RemoteTags())) existing.push_back(name);
  const TagIndex index(map, existing);
  std::optional<std::string> why_tags_lack;
  if (!tag.remote_tags)
    why_tags_lack =
        checkout.has_repository() ? git::why_tags_may_lack(checkout.repository()) : "there is no repository";

  TagReleases found;
  if (tag.name) {
    add_releases_of(index, short_tag_name(*tag.name), found);
  } else if (why_tags_lack) {
    to_fetch->tags = true;
    throw Error(Exit::environment, "some tags of the commit may be missing: " + *why_tags_lack,
                std::string(fetch_all_tags));
  } else {
    add_releases_at(index, tags_of_commit(checkout.repository(), tag.remote_tags, head.value().id), *head, found);
  }
  withdraw_unproven_latest(index, why_tags_lack, found, *to_fetch);
  if (tag.use == Tag::Use::lookup || found.releases.empty()) return found;

  if (tag.name) {
    // Only the remote can say where a tag is that this clone lacks.
    if (why_tags_lack && !checkout.repository().resolve(concat(git::tag_refs, found.tags.front())))
      to_fetch->tags = true;
    check_tag_is_on_head(checkout.repository(), tag.remote_tags, head.value(), found.tags.front());
  }
  check_releases(checkout, map, head.value(), tag.map_commit, found, *to_fetch);
  return found;
}

std::string short_tag_name(const std::string& name) {
  return name.starts_with(git::tag_refs) ? name.substr(git::tag_refs.size()) : name;
}

}  // namespace ciplan::app
