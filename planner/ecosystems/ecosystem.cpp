#include "ecosystems/ecosystem.h"

#include "ecosystems/cargo/cargo.h"
#include "ecosystems/go/go.h"
#include "ecosystems/npm/npm.h"
#include "ecosystems/python/python.h"

namespace ciplan::ecosystems {

const std::vector<Ecosystem>& all_ecosystems() {
  static const std::vector<Ecosystem> all = {python_ecosystem(), npm_ecosystem(), cargo_ecosystem(), go_ecosystem()};
  return all;
}

}  // namespace ciplan::ecosystems
