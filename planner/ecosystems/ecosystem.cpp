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

bool is_test_file(const Ecosystem& ecosystem, std::string_view below_root) {
  static const std::map<const Ecosystem*, GlobList> tests = [] {
    std::map<const Ecosystem*, GlobList> lists;
    for (const Ecosystem& each : all_ecosystems()) {
      GlobList& list = lists[&each];
      if (each.has_test_folders) list.add("{test,tests}/");
      for (const std::string& glob : each.own_tests) list.add(glob);
      for (const std::string& glob : each.test_files) list.add(glob);
    }
    return lists;
  }();
  return tests.at(&ecosystem).matches(below_root);
}

void add_if_path(const Token& token, std::vector<Reference>& references) {
  const std::string_view text = token.text.substr(token.text.starts_with("/..") ? 1 : 0);
  if (token.is_string() && text.starts_with("../") && text.find('\n') == std::string_view::npos) {
    references.push_back({Reference::Kind::mention, std::string(before_wildcard(text)), token.offset});
  }
}

}  // namespace ciplan::ecosystems
