// process.h on systems other than Linux, where the tests that start programs are left out.
#include <stdexcept>

#include "helpers/process.h"

namespace ciplan::testing {

Outcome run(const std::vector<std::string>& argv, const RunOptions& /*options*/) {
  throw std::logic_error("only on Linux can a test start " + argv.at(0));
}

Outcome ciplan(const std::vector<std::string>& /*args*/, const RunOptions& options) { return run({"ciplan"}, options); }

}  // namespace ciplan::testing
