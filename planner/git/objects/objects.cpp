#include "git/objects/objects.h"

#include <mbedtls/sha1.h>

#include <utility>

#include "git/objects/damage_guards.h"
#include "git/objects/replacements.h"
#include "support/text.h"

namespace ciplan::git {

// Mbed TLS 2 deprecates these names, and 3 has no others.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
ObjectId sha1(std::initializer_list<std::string_view> parts) {
  mbedtls_sha1_context state = {};
  mbedtls_sha1_starts(&state);
  for (const std::string_view part : parts)
    mbedtls_sha1_update(&state, reinterpret_cast<const uint8_t*>(part.data()), part.size());
  ObjectId id;
  mbedtls_sha1_finish(&state, id.bytes.data());
  return id;
}
#pragma GCC diagnostic pop

std::optional<Object> Object::find(const Repository& repository, const ObjectId& named) {
  const ObjectId id = replacement_of(repository, named);
  const git_oid oid = to_oid(id);
  Object object;
  const ReadingObject reading;
  const int status = git_odb_read(Out(object.handle_), repository.handles().objects.get(), &oid);
  if (status == GIT_ENOTFOUND) return std::nullopt;
  if (status < 0) throw_damaged(concat("object ", id.hex(), " cannot be read (", last_failure(), ")"));
  // A damaged index can lead to a sound object that is not this one, which could hide a change.
  const std::string header = concat(git_object_type2string(object.type()), ' ', object.bytes().size(), '\0');
  if (sha1({header, object.bytes()}) != id) throw_damaged(concat("object ", id.hex(), " has the content of another"));
  return object;
}

Object Object::read(const Repository& repository, const ObjectId& id, git_object_t type) {
  std::optional<Object> object = find(repository, id);
  if (!object) throw_missing(repository, replacement_of(repository, id), type);
  if (object->type() != type) {
    throw_damaged(concat("object ", id.hex(), " is a ", git_object_type2string(object->type()), ", not a ",
                         git_object_type2string(type)));
  }
  return std::move(*object);
}

bool may_lack(const Repository& repository, git_object_t type) {
  return repository.is_partial() || (type == GIT_OBJECT_COMMIT && repository.is_shallow());
}

void throw_missing(const Repository& repository, const ObjectId& id, git_object_t type) {
  const std::string name = concat(type == GIT_OBJECT_ANY ? "object" : git_object_type2string(type), ' ', id.hex());
  if (!may_lack(repository, type)) throw_damaged(name + " is missing, or its pack is corrupt");
  const char* kind = type == GIT_OBJECT_COMMIT && repository.is_shallow() ? "shallow" : "partial";
  throw NotFetched(id, concat(name, " has not been fetched into this ", kind, " clone"),
                   type == GIT_OBJECT_TREE ? "clone with --filter=blob:none, which keeps the trees"
                                           : "fetch it: git fetch origin " + id.hex());
}

void throw_damaged(std::string_view cause) {
  throw Error(Exit::environment, concat("the repository is damaged: ", cause), "run git fsck, or clone it again");
}

}  // namespace ciplan::git
