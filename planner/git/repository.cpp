#include "git/repository.h"

#include <filesystem>
#include <utility>

#include "git/config.h"
#include "git/objects/damage_guards.h"
#include "git/objects/handles.h"
#include "git/objects/objects.h"
#include "git/objects/replacements.h"
#include "git/ownership.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

namespace fs = std::filesystem;

constexpr const char* without_repository_hint =
    "list the change with git diff --name-only --no-renames, and pass it to 'ciplan plan --paths-from -'";

std::string without_final_slash(std::string_view path) {
  const bool is_root = !fs::path(path).has_relative_path();
  return std::string(!is_root && path.ends_with('/') ? path.substr(0, path.size() - 1) : path);
}

std::string existing_directory(const std::string& directory) {
  std::error_code failure;
  const fs::path real = fs::canonical(directory.empty() ? "." : directory, failure);
  if (!failure && !fs::is_directory(real, failure)) failure = std::make_error_code(std::errc::not_a_directory);
  if (!failure) return real.generic_string();
  throw Error(failure == std::errc::permission_denied ? Exit::environment : Exit::bad_input,
              concat("cannot open the directory ", in_quotes(directory), ": ", failure.message()));
}

// libgit2 reports a repository that is broken or closed to this user as no repository.
void refuse_broken_repository(const std::string& start) {
  for (fs::path directory = start; directory.has_relative_path(); directory = directory.parent_path()) {
    const fs::path marker = directory / ".git";
    std::error_code failure;
    if (!fs::exists(marker, failure) || fs::is_empty(marker, failure)) continue;
    throw Error(Exit::environment,
                concat("cannot open the repository at ", in_quotes(marker.generic_string()), ": ",
                       failure ? failure.message() : "it is incomplete, or points to one that is gone"),
                "see what git status says there");
  }
}

[[noreturn]] void refuse_sha256() {
  throw Error(Exit::environment, "this repository uses SHA-256 object ids, which libgit2 cannot read",
              without_repository_hint);
}

bool is_true(const char* value) {
  int result = 0;
  return value == nullptr || (git_config_parse_bool(&result, value) == 0 && result != 0);
}

void read_settings(Repository::Handles& handles) {
  check(git_repository_config(Out(handles.config), handles.repository.get()), "read git's configuration");
  choose_config_files(handles.config.get(), handles.repository.get());
  Owned<git_config_iterator, git_config_iterator_free> entries;
  check(git_config_iterator_new(Out(entries), handles.config.get()), "read git's configuration");
  bool has_worktree_config = false;
  for (git_config_entry* entry = nullptr; git_config_next(&entry, entries.get()) == 0;) {
    const std::string_view name = entry->name;
    const std::string_view value = entry->value == nullptr ? "" : entry->value;
    if (name == "extensions.objectformat" && value != "sha1") refuse_sha256();
    if (name == "extensions.refstorage") handles.has_reftable = value != "files";
    if (name == "extensions.worktreeconfig") has_worktree_config = is_true(entry->value);
    if (name == "extensions.partialclone" ||
        (name.starts_with("remote.") && name.ends_with(".promisor") && is_true(entry->value))) {
      handles.is_partial = true;
    }
  }
  entries.reset();
  // libgit2 before 1.8 does not read this file.
  const std::string worktree_file = concat(git_repository_path(handles.repository.get()), "config.worktree");
  add_overrides(handles.config.get(), handles.repository.get(), has_worktree_config ? worktree_file : "");
  const char* work_tree = git_repository_workdir(handles.repository.get());
  const bool is_bare = has_worktree_config && git_repository_is_worktree(handles.repository.get()) == 0 &&
                       handles.setting("core.bare", false);
  if (work_tree != nullptr && !is_bare) handles.work_tree = without_final_slash(work_tree);
}

}  // namespace

NotFetched::NotFetched(const ObjectId& id, std::string message, std::string hint)
    : Error(Exit::environment, std::move(message), std::move(hint)), id_(id) {}

std::optional<ObjectId> parse_object_id(std::string_view hex) {
  git_oid oid = {};
  if (hex.size() != 2 * sizeof(ObjectId) || hex.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos ||
      git_oid_fromstrn(&oid, hex.data(), hex.size()) < 0) {
    return std::nullopt;
  }
  return from_oid(oid);
}

std::optional<Repository> Repository::discover(const std::string& directory, const Trust& trust) {
  const std::string start = existing_directory(directory);
  start_library();
  auto handles = std::make_unique<Handles>();
  const int status = git_repository_open_ext(Out(handles->repository), start.c_str(), 0, nullptr);
  if (status == GIT_ENOTFOUND) {
    refuse_broken_repository(start);
    return std::nullopt;
  }
  if (status < 0 && last_failure().find("'sha256'") != std::string::npos) refuse_sha256();
  if (status < 0 && last_failure().starts_with("unsupported extension")) {
    throw Error(Exit::environment, concat("cannot open the repository at ", in_quotes(start), ": ", last_failure()),
                without_repository_hint);
  }
  check(status, "open the repository at " + in_quotes(start));

  read_settings(*handles);
  const std::string git_directory = without_final_slash(git_repository_path(handles->repository.get()));
  const bool in_work_tree = !handles->work_tree.empty() && is_within(start, handles->work_tree);
  check_ownership(in_work_tree ? handles->work_tree : git_directory, git_directory, trust);

  handles->common_directory = git_repository_commondir(handles->repository.get());
  check(git_repository_odb(Out(handles->objects), handles->repository.get()), "open the repository's objects");
  add_loose_reader(handles->objects.get(), handles->common_directory + "objects");
  Repository repository(std::move(handles));
  repository.handles_->replacements = read_replacements(repository);
  return repository;
}

Repository::Repository(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}
Repository::Repository(Repository&& other) noexcept = default;
Repository& Repository::operator=(Repository&& other) noexcept = default;
Repository::~Repository() = default;

std::string Repository::work_tree() const { return handles_->work_tree; }

bool Repository::is_shallow() const {
  std::error_code failure;
  return fs::file_size(handles_->common_directory + "shallow", failure) > 0 && !failure;
}

bool Repository::is_partial() const { return handles_->is_partial; }

bool Repository::has_reftable() const { return handles_->has_reftable; }

std::string Repository::blob(const ObjectId& id) const {
  return std::string(Object::read(*this, id, GIT_OBJECT_BLOB).bytes());
}

}  // namespace ciplan::git
