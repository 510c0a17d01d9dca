// A repository on disk, read through libgit2. Nothing here runs git or touches the network.
// Unless a function says otherwise, a failure is an Error (environment) that names its cause.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/change.h"
#include "support/error.h"

namespace ciplan::git {

// The parts of the environment that decide, by git's rules, whether another user's repository is read.
struct Trust {
  std::vector<std::string> safe_directories = {};  // Values of safe.directory, after git's own.
  std::optional<std::string> sudo_user = {};
  std::optional<std::string> user = {};  // Unset: the effective user of this process.
};

struct Commit {
  ObjectId id;
  ObjectId tree;
  std::vector<ObjectId> parents;  // As recorded: in a shallow clone they may be absent.
  int64_t time = 0;               // Of the committer, in seconds since 1970.
  std::string subject;
};

// An object that a shallow or partial clone has not fetched. In a complete clone a missing object is
// damage, and a plain Error.
class NotFetched : public Error {
 public:
  NotFetched(const ObjectId& id, std::string message, std::string hint);

  [[nodiscard]] const ObjectId& id() const { return id_; }

 private:
  ObjectId id_;
};

constexpr std::string_view tag_refs = "refs/tags/";

// Nothing unless the text is 40 hexadecimal digits.
std::optional<ObjectId> parse_object_id(std::string_view hex);

// By full name, such as "HEAD" or "refs/tags/v1".
using References = std::map<std::string, ObjectId, std::less<>>;

class Repository {
 public:
  // Looks in `directory` and above it. Nothing if it is in no repository; bad input if it does not exist.
  static std::optional<Repository> discover(const std::string& directory, const Trust& trust = {});

  Repository(Repository&& other) noexcept;
  Repository& operator=(Repository&& other) noexcept;
  ~Repository();

  // Absolute, without a final slash. Empty for a bare repository.
  [[nodiscard]] std::string work_tree() const;
  [[nodiscard]] bool is_shallow() const;
  [[nodiscard]] bool is_partial() const;

  // libgit2 cannot read a reftable, so names are then refused, unless the caller has listed the references.
  [[nodiscard]] bool has_reftable() const;
  void list_references(References references) { listed_ = std::move(references); }
  [[nodiscard]] const std::optional<References>& listed_references() const { return listed_; }

  // The commit that a revision names, through annotated tags. Nothing if there is none here. A name
  // or short id with two meanings is bad input.
  [[nodiscard]] std::optional<ObjectId> resolve(std::string_view revision) const;

  [[nodiscard]] std::optional<Commit> find_commit(const ObjectId& id) const;
  [[nodiscard]] Commit commit(const ObjectId& id) const;
  [[nodiscard]] std::string blob(const ObjectId& id) const;

  // The names below a prefix such as "refs/tags/", without it, sorted.
  [[nodiscard]] std::vector<std::string> references(std::string_view prefix) const;

  // libgit2's handles, for the other files of this folder.
  struct Handles;
  [[nodiscard]] const Handles& handles() const { return *handles_; }

 private:
  explicit Repository(std::unique_ptr<Handles> handles);

  std::unique_ptr<Handles> handles_;
  std::optional<References> listed_;
};

}  // namespace ciplan::git
