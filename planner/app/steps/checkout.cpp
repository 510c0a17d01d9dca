#include "app/steps/checkout.h"

#include <filesystem>
#include <utility>

#include "support/text.h"

namespace ciplan::app {

Checkout::Checkout(Location location)
    : location_(std::move(location)),
      repository_(git::Repository::discover(location_.directory.value_or("."), location_.trust)) {
  if (!repository_ && !location_.directory && location_.git_directory)
    repository_ = git::Repository::discover(*location_.git_directory, location_.trust);
  if (repository_ && repository_->has_reftable() && location_.references)
    repository_->list_references(*location_.references);
}

Checkout Checkout::without_repository(Location location) {
  namespace fs = std::filesystem;
  std::error_code absent;
  fs::path top = fs::canonical(location.directory.value_or("."), absent);
  while (top.has_relative_path() && !fs::exists(top / ".git", absent)) top = top.parent_path();
  if (top.has_relative_path()) location.directory = top.generic_string();
  Checkout checkout;
  checkout.location_ = std::move(location);
  return checkout;
}

const git::Repository& Checkout::repository() const {
  if (repository_) return *repository_;
  throw Error(Exit::environment,
              concat(top() == "." ? "the current directory" : in_quotes(top()), " is not in a git repository"),
              "run ciplan inside one, or pass --repo DIR");
}

std::string Checkout::top() const { return repository_ ? repository_->work_tree() : location_.directory.value_or("."); }

HeadFiles Checkout::local_files() const {
  return location_.head || top().empty() ? HeadFiles::committed : HeadFiles::on_disk;
}

git::Commit Checkout::commit(const std::string& revision, std::string_view role) const {
  if (const std::optional<ObjectId> id = repository().resolve(revision)) return repository().commit(*id);
  std::string hint = repository().is_shallow() ? "this clone is shallow: fetch that revision, or more history"
                                               : "check the name, or fetch it";
  if (!revision.empty() && repository().resolve("refs/remotes/origin/" + revision))
    hint = concat("did you mean ", in_quotes("origin/" + revision), '?');
  throw Error(Exit::bad_input, concat(role, ' ', in_quotes(revision), " names no commit in this repository"), hint);
}

std::optional<git::Commit> Checkout::find_head() const {
  if (location_.head) return commit(*location_.head, "--head");
  const std::optional<ObjectId> id = repository_ ? repository_->resolve("HEAD") : std::nullopt;
  return id ? std::optional(repository_->commit(*id)) : std::nullopt;
}

git::Commit Checkout::head() const {
  if (std::optional<git::Commit> found = find_head()) return std::move(*found);
  throw Error(Exit::environment,
              repository().references("refs/").empty() ? "the repository has no commit yet" : "HEAD names no commit",
              "make a commit, or pass --head REV");
}

void Checkout::start_symlink_search(const git::Commit& commit) const {
  searched_tree_ = commit.tree;
  search_ = std::make_unique<git::SymlinkSearch>(repository(), commit.tree);
}

Trees& Checkout::trees() const {
  if (!trees_) {
    search_.reset();
    trees_ = std::make_unique<Trees>(repository_ ? &*repository_ : nullptr, top());
  }
  return *trees_;
}

std::shared_ptr<const Tree> Checkout::files(const std::optional<git::Commit>& commit) const {
  return commit ? trees().of(commit->tree) : trees().on_disk(links_as_files());
}

const std::shared_ptr<const git::LinksAsFiles>& Checkout::links_as_files() const {
  if (!links_as_files_) links_as_files_ = std::make_shared<git::LinksAsFiles>(repository_ ? &*repository_ : nullptr);
  return links_as_files_;
}

git::Symlinks Checkout::symlinks(const Map& map, const git::Commit& commit) const {
  if (map.discovered)
    return git::Symlinks::find_among(repository(), commit.tree, files(commit)->files(), map.where_links());
  if (search_ && searched_tree_ == commit.tree) return std::exchange(search_, nullptr)->finish(map.where_links());
  return git::Symlinks::find(repository(), commit.tree, map.where_links());
}

}  // namespace ciplan::app
