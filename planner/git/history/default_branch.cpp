#include "git/history/default_branch.h"

#include <algorithm>
#include <vector>

#include "git/history/merge_base.h"
#include "git/objects/handles.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

constexpr std::string_view local_branches = "refs/heads/";
constexpr std::string_view remote_branches = "refs/remotes/";

// The name below `prefix` that a symbolic reference stands for.
std::optional<std::string> symbolic_target(const Repository& repository, const std::string& name,
                                           std::string_view prefix) {
  Owned<git_reference, git_reference_free> reference;
  if (git_reference_lookup(Out(reference), repository.handles().repository.get(), name.c_str()) < 0)
    return std::nullopt;
  const char* target = git_reference_symbolic_target(reference.get());
  if (target == nullptr || !std::string_view(target).starts_with(prefix)) return std::nullopt;
  return target + prefix.size();
}

std::optional<Branch> branch_named(const Repository& repository, std::string_view prefix, const std::string& name) {
  const std::optional<ObjectId> tip = repository.resolve(concat(prefix, name));
  return tip ? std::optional(Branch{name, *tip}) : std::nullopt;
}

// init.defaultBranch comes late: it is the user's habit, and may not be this repository's.
std::optional<Branch> usual_branch(const Repository& repository, std::string_view prefix, std::string_view remote) {
  std::vector<std::string> names = {"main", "master"};
  git_buf configured = {};
  if (git_config_get_string_buf(&configured, repository.handles().config.get(), "init.defaultbranch") == 0)
    names.emplace(remote.empty() ? names.begin() : names.end(), configured.ptr, configured.size);
  git_buf_dispose(&configured);
  names.insert(names.end(), {"trunk", "develop"});
  for (const std::string& name : names) {
    if (auto found = branch_named(repository, prefix, remote.empty() ? name : concat(remote, '/', name))) return found;
  }
  return std::nullopt;
}

std::optional<Branch> default_of_remote(const Repository& repository, std::string_view remote) {
  if (const auto name = symbolic_target(repository, concat(remote_branches, remote, "/HEAD"), remote_branches)) {
    if (auto found = branch_named(repository, remote_branches, *name)) return found;
  }
  return usual_branch(repository, remote_branches, remote);
}

bool parted_later(const Repository& repository, const ObjectId& head, const Branch& one, const Branch& other) {
  const std::vector<ObjectId> from_one = find_merge_bases(repository, one.tip, head).commits;
  const std::vector<ObjectId> from_other = find_merge_bases(repository, other.tip, head).commits;
  if (from_one.empty() || from_other.empty()) return !from_one.empty();
  return from_one[0] != from_other[0] &&
         find_merge_bases(repository, from_one[0], from_other[0]).commits == std::vector{from_other[0]};
}

template <class Find>
std::optional<Branch> best_of_remotes(const Repository& repository, const ObjectId& head, const Find& find) {
  std::optional<Branch> origin = find("origin");
  std::optional<Branch> upstream = find("upstream");
  if (upstream && (!origin || parted_later(repository, head, *upstream, *origin))) return upstream;
  if (origin) return origin;
  std::string last;
  for (const std::string& name : repository.references(remote_branches)) {
    if (const std::string remote = name.substr(0, name.find('/')); remote != last) {
      if (std::optional<Branch> found = find(remote)) return found;
      last = remote;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> current_branch(const Repository& repository) {
  return symbolic_target(repository, "HEAD", local_branches);
}

std::optional<Branch> find_default_branch(const Repository& repository, const ObjectId& head) {
  std::optional<Branch> remote =
      best_of_remotes(repository, head, [&](std::string_view name) { return default_of_remote(repository, name); });
  return remote ? remote : usual_branch(repository, local_branches, "");
}

std::optional<Branch> find_remote_branch(const Repository& repository, const std::string& name, const ObjectId& head) {
  return best_of_remotes(repository, head, [&](std::string_view remote) {
    return branch_named(repository, remote_branches, concat(remote, '/', name));
  });
}

std::string default_branch_name(const Repository& repository) {
  const std::optional<ObjectId> head = repository.resolve("HEAD");
  const std::optional<Branch> branch = head ? find_default_branch(repository, *head) : std::nullopt;
  if (!branch) return current_branch(repository).value_or("main");
  const bool is_remote = repository.resolve("refs/remotes/" + branch->name).has_value();
  return is_remote ? branch->name.substr(branch->name.find('/') + 1) : branch->name;
}

}  // namespace ciplan::git
