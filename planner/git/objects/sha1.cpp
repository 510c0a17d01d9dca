#include "git/objects/sha1.h"

#include <nettle/sha1.h>
#include <nettle/version.h>

namespace ciplan::git {

ObjectId sha1(std::initializer_list<std::string_view> parts) {
  sha1_ctx state = {};
  sha1_init(&state);
  for (const std::string_view part : parts) {
    if (!part.empty()) sha1_update(&state, part.size(), reinterpret_cast<const uint8_t*>(part.data()));
  }
  ObjectId id;
#if NETTLE_VERSION_MAJOR >= 4
  sha1_digest(&state, id.bytes.data());
#else
  sha1_digest(&state, id.bytes.size(), id.bytes.data());
#endif
  return id;
}

}  // namespace ciplan::git
