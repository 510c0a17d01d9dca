#include "app/plan.h"

#include "app/drift.h"
#include "app/steps/given_paths.h"
#include "app/steps/sources.h"
#include "git/history/default_branch.h"
#include "git/objects/tree.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

void follow_links(const Checkout& checkout, const Map& map, const git::Commit& head, Change& change) {
  git::mark_directories(checkout.repository(), head.tree, change.paths);
  const git::Symlinks links = checkout.symlinks(map, head);
  links.add_changed(change.paths);
  if (links.unreadable().empty()) return;
  change.warnings.push_back(
      {"symlinks whose text this partial clone lacks count as changed", "clone without a filter"});
}

Change listed_change(const Checkout& checkout, const Map& map, const std::optional<git::Commit>& head,
                     const std::string& file, bool nul_separated) {
  Change change = {
      parse_path_list(file == "-" ? "standard input" : file, read_file(file), nul_separated, checkout.top())};
  const auto exists = [&](const std::string& path) {
    return head && git::find_entry(checkout.repository(), head->tree, path).has_value();
  };
  try {
    if (!nul_separated) change.warnings = add_joined_paths(change.paths, exists);
    if (head) follow_links(checkout, map, *head, change);
  } catch (const git::NotFetched& absent) {
    change.unknown = absent.problems().front();
  }
  if (!head) {
    change.warnings.push_back({"the paths are taken as given: symlinks were not examined",
                               "to have links followed, run ciplan where it can read the commit"});
  }
  if (change.paths.empty()) {
    change.warnings.push_back(
        {"the list of paths is empty, so it selects nothing", "check that the command that wrote it succeeded"});
  }
  return change;
}

// A list of paths needs no repository, so it is the way out where libgit2 cannot read one.
Checkout open_checkout(const Location& location, const PlanRequest& request, std::vector<Problem>& warnings) {
  if (!request.paths_from || location.head || request.options.needs_fingerprints()) return Checkout(location);
  try {
    Checkout checkout(location);
    static_cast<void>(checkout.find_head());
    return checkout;
  } catch (const Error& error) {
    if (error.exit() != Exit::environment) throw;
    warnings.push_back(
        {"the map is read from disk, not from a commit: " + error.problems()[0].message, error.problems()[0].hint});
    return Checkout::without_repository(location);
  }
}

// A tag that is on the head is being released. Any other is only tried.
TagReleases releases_of_tag(const Checkout& checkout, Map& map, const std::optional<git::Commit>& head,
                            const std::string& name) {
  const bool is_on_head =
      head && checkout.repository().resolve(concat(git::tag_refs, short_tag_name(name))) == head->id;
  TagReleases found = find_releases(checkout, map, {name, is_on_head ? Tag::Use::release : Tag::Use::lookup}, head);
  found.move_roots(map);
  return found;
}

Scope requested_scope(const Checkout& checkout, Map& map, const std::optional<git::Commit>& head,
                      const PlanRequest& request) {
  if (request.base) return find_change(checkout, map, *request.base, head.value());
  if (request.paths_from) return listed_change(checkout, map, head, *request.paths_from, request.nul_separated);
  if (request.tag) return releases_of_tag(checkout, map, head, *request.tag);
  return Everything{request.all ? "--all was given" : "--full was given"};
}

}  // namespace

PlanResult plan(const Location& location, const PlanRequest& request) {
  std::vector<Problem> warnings;
  const Checkout checkout = open_checkout(location, request, warnings);
  const std::optional<git::Commit> head = request.base ? checkout.head() : checkout.find_head();
  if (request.base) checkout.start_symlink_search(*head);
  PlanResult result = {read_map(checkout, head)};
  PlanOptions options = request.options;
  if (request.all || request.tag) options.ignore_receipts();
  if (options.branch.empty() && checkout.has_repository())
    options.branch = git::current_branch(checkout.repository()).value_or("");
  result.plan =
      plan_scope(checkout, result.map, head, requested_scope(checkout, result.map, head, request), options).plan;
  if (head && !request.tag) add_shared_faults(checkout.repository(), result.map, *head, result.plan);
  result.plan.warnings.insert(result.plan.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace ciplan::app
