#include "app/release.h"

#include <algorithm>

#include "app/steps/sources.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

// Only a tag counts: not a branch of that name, and not an expression such as `v1.0.0~1`.
std::optional<git::Commit> find_tagged_commit(const git::Repository& repository, const std::string& tag) {
  if (!std::ranges::binary_search(repository.references(git::tag_refs), tag)) return std::nullopt;
  const std::optional<ObjectId> id = repository.resolve(concat(git::tag_refs, tag));
  if (!id)
    throw Error(Exit::bad_input, concat("the tag ", in_quotes(tag), " does not lead to a commit"), "tag a commit");
  return repository.commit(*id);
}

std::optional<Map> usable_map_of_head(const Checkout& checkout) {
  try {
    return read_map(checkout, checkout.find_head());
  } catch (const Error&) {
    return std::nullopt;
  }
}

[[noreturn]] void refuse_absent_tag(const Checkout& checkout, const std::string& tag) {
  // Making a misspelt tag would not help, so that mistake comes first.
  if (const std::optional<Map> map = usable_map_of_head(checkout)) resolve_tag(*map, tag);
  throw Error(Exit::bad_input, concat("there is no tag ", in_quotes(tag), " in this repository"),
              "to try it before tagging, add --head REV; if it exists elsewhere: git fetch --tags");
}

}  // namespace

PlanResult release(const Location& location, const ReleaseRequest& request) {
  const Checkout checkout(location);
  const std::string tag = short_tag_name(request.tag);
  const std::optional<git::Commit> tagged = find_tagged_commit(checkout.repository(), tag);
  if (!tagged && !location.head) refuse_absent_tag(checkout, tag);
  const git::Commit head = location.head ? checkout.head() : *tagged;
  PlanResult result = {read_map(checkout, head)};
  TagReleases releases = find_releases(checkout, result.map, {tag, Tag::Use::trial}, head);
  result.plan = plan_scope(checkout, result.map, head, std::move(releases), request.options).plan;
  return result;
}

}  // namespace ciplan::app
