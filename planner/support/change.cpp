#include "support/change.h"

#include "support/sha256.h"

namespace ciplan {

std::string ObjectId::hex() const { return to_hex(bytes); }

}  // namespace ciplan
