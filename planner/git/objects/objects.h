// Raw objects, their hash, and what it means when one is absent. Private to this folder.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "git/objects/handles.h"

namespace ciplan::git {

// git's hash of the parts, one after another.
ObjectId sha1(std::initializer_list<std::string_view> parts);

class Object {
 public:
  // Nothing if it is absent. One that is present and cannot be read is an Error. Replace refs are followed.
  static std::optional<Object> find(const Repository& repository, const ObjectId& named);

  // It must be present, and of this type.
  static Object read(const Repository& repository, const ObjectId& id, git_object_t type);

  [[nodiscard]] git_object_t type() const { return git_odb_object_type(handle_.get()); }
  [[nodiscard]] std::string_view bytes() const {
    return {static_cast<const char*>(git_odb_object_data(handle_.get())), git_odb_object_size(handle_.get())};
  }

 private:
  Owned<git_odb_object, git_odb_object_free> handle_;
};

// Whether this kind of clone can lack such an object and be sound.
bool may_lack(const Repository& repository, git_object_t type);

// NotFetched if the clone may lack the object, and otherwise an Error about damage.
[[noreturn]] void throw_missing(const Repository& repository, const ObjectId& id, git_object_t type);

[[noreturn]] void throw_damaged(std::string_view cause);

}  // namespace ciplan::git
