// libgit2's types and failures, in this project's terms. Private to this folder.
#pragma once

#include <git2.h>

#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"

namespace ciplan::git {

template <auto Free>
struct Releaser {
  void operator()(auto* handle) const { Free(handle); }
};

template <class Handle, auto Free>
using Owned = std::unique_ptr<Handle, Releaser<Free>>;

using OwnedConfig = Owned<git_config, git_config_free>;

// Lets a C function fill a smart pointer, at the end of the statement: `git_repository_odb(Out(odb), repository)`.
template <class Pointer>
class Out {
 public:
  explicit Out(Pointer& owner) : owner_(owner) {}
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  ~Out() { owner_.reset(raw_); }

  operator typename Pointer::pointer *() { return &raw_; }

 private:
  Pointer& owner_;
  typename Pointer::pointer raw_ = nullptr;
};

struct HashObjectId {
  size_t operator()(const ObjectId& id) const noexcept {
    size_t hash = 0;
    std::memcpy(&hash, id.bytes.data(), sizeof(hash));
    return hash;
  }
};

struct Replacements {
  std::map<ObjectId, ObjectId> objects;
  std::map<ObjectId, std::vector<ObjectId>> parents;  // From info/grafts.
};

struct Repository::Handles {
  Owned<git_repository, git_repository_free> repository;
  Owned<git_odb, git_odb_free> objects;
  OwnedConfig config;
  std::string common_directory;  // What linked work trees share. With a final slash.
  std::string work_tree;
  Replacements replacements;
  bool is_partial = false;
  bool has_reftable = false;

  [[nodiscard]] bool setting(const char* name, bool fallback) const;
};

// Starts libgit2 and sets its global options, once.
void start_library();

// The cause of the last failure in libgit2.
std::string last_failure();

// Throws "cannot ACTION: cause" for a negative status.
void check(int status, std::string_view action);

inline git_oid to_oid(const ObjectId& id) {
  git_oid oid = {};
  std::memcpy(oid.id, id.bytes.data(), id.bytes.size());
  return oid;
}

// The caller has checked that there are bytes enough.
inline ObjectId id_at_start(std::string_view bytes) {
  ObjectId id;
  std::memcpy(id.bytes.data(), bytes.data(), id.bytes.size());
  return id;
}

inline ObjectId from_oid(const git_oid& oid) {
  ObjectId id;
  std::memcpy(id.bytes.data(), oid.id, id.bytes.size());
  return id;
}

}  // namespace ciplan::git
