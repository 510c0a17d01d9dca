// cuda-python's ci/versions.yml: which directory holds the bindings of which CUDA toolkit.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace ciplan::compat {

struct BindingsRoot {
  std::string root;
  std::string toolkit;  // "12.9.1"
  std::string major;    // "12"
  std::string series;   // "12.9"
  std::string status;   // "current" or "maintenance"

  [[nodiscard]] std::string line() const { return "cu" + major; }
};

// One current and one maintenance root, in the order of the file. Anything else is bad input.
std::vector<BindingsRoot> read_bindings_config(const SourceFile& file);

// The value of the script's `bindings-config` output.
std::string bindings_config_json(const std::vector<BindingsRoot>& roots);

}  // namespace ciplan::compat
