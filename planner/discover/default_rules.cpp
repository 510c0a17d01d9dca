// What a file is taken for if the map has no rule for it. Uses are added to this, and so beat it.
#include <algorithm>

#include "discover/known_files.h"
#include "discover/steps.h"
#include "discover/workflows.h"
#include "support/paths.h"

namespace ciplan::discover {
namespace {

using RuleKey = DefaultRule::Key;
using RuleEffect = DefaultRule::Effect;

Globs literal_globs(Globs paths) {
  for (std::string& path : paths) path = escape_glob(path);
  return paths;
}

// For the packages whose every project, or some project, passes the test.
template <class Test>
void add_test_rule(Discovered& found, const Globs& globs, const Test& applies) {
  DefaultRule rule = {RuleKey::inside, compile_globs(globs), RuleEffect::tests,
                      "A change to a package's tests runs those tests, and nothing else."};
  for (size_t index = 0; index < found.packages.size(); ++index) {
    std::vector<const Ecosystem*> own;
    for (const size_t project : found.packages[index].projects)
      own.push_back(found.survey.projects[project].manifest.ecosystem);
    if (applies(own)) rule.packages.push_back(index);
  }
  if (globs.empty() || rule.packages.empty()) return;
  if (rule.packages.size() == found.packages.size()) rule.packages.clear();
  found.rules.push_back(std::move(rule));
}

void add_test_rules(Discovered& found) {
  add_test_rule(found, {"test/", "tests/"},
                [](const auto& own) { return std::ranges::all_of(own, &Ecosystem::has_test_folders); });
  Globs in_any_package;
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    add_test_rule(found, ecosystem.own_tests,
                  [&](const auto& own) { return std::ranges::count(own, &ecosystem) != 0; });
    in_any_package = in_any_package + ecosystem.test_files;
  }
  add_test_rule(found, in_any_package, [](const auto& /*own*/) { return true; });
}

// The code of the package whose root is the top, if there is one.
Globs top_code(const Discovered& found) {
  if (!found.package_at("")) return {};
  Globs globs = {"src/"};
  for (const size_t project : found.packages[0].projects) globs = globs + found.survey.projects[project].manifest.code;
  return globs;
}

// Below a package at the top, a README may be part of it, and so may its licence and the Markdown among its code.
GlobList housekeeping_beside(const Globs& code) {
  GlobList housekeeping = known_files().top_prose;
  std::erase_if(housekeeping.included, [&](const Glob& glob) {
    const auto takes_code = [&](const std::string& folder) {
      return folder.ends_with('/') && glob.matches(folder + "any.md");
    };
    const bool may_be_shipped = glob.pattern() == "**/README.md" || glob.pattern() == "LICENSE*";
    return !code.empty() && (may_be_shipped || std::ranges::any_of(code, takes_code));
  });
  return housekeeping;
}

void add_top_rule(Discovered& found, GlobList globs, RuleEffect effect, std::string_view comment) {
  if (globs.empty()) return;
  const bool is_owned = found.package_at("").has_value();
  found.rules.push_back({is_owned ? RuleKey::inside : RuleKey::outside, std::move(globs), effect, comment});
  if (is_owned && found.packages.size() > 1) found.rules.back().packages = {0};
}

// Where a workspace has every package, its files may matter to the tasks of no package too.
void add_workspace_rules(Discovered& found) {
  for (size_t root = 0; root < found.survey.projects.size(); ++root) {
    const Manifest& manifest = found.survey.projects[root].manifest;
    if (!manifest.workspace || packages_served_by(found, root).size() != found.packages.size()) continue;
    DefaultRule rule = {RuleKey::match, {}, RuleEffect::all, "What the members of a workspace share."};
    for (const std::string& name : manifest.ecosystem->workspace_files)
      rule.globs.add(join_path(escape_glob(manifest.directory), name));
    found.rules.push_back(std::move(rule));
  }
}

}  // namespace

void add_default_rules(const Tree& tree, Discovered& found) {
  if (found.packages.empty()) return;
  add_test_rules(found);
  found.rules.push_back({.key = RuleKey::inside,
                         .globs = known_files().package_prose,
                         .effect = RuleEffect::none,
                         .comment = "Prose selects nothing. Narrow this if your tests run the examples in it.",
                         .skip_symlinks = true});
  const Workflows workflows = classify_workflows(tree);
  const Globs code = top_code(found);
  GlobList housekeeping = housekeeping_beside(code);
  for (const std::string& glob : literal_globs(workflows.unrelated_settings)) housekeeping.add(glob);
  add_top_rule(found, std::move(housekeeping), RuleEffect::none, "No build or test reads these.");
  add_top_rule(found, compile_globs(literal_globs(workflows.unrelated)), RuleEffect::none,
               "These workflows do not use ciplan. Take one off this list if it comes to.");
  found.rules.push_back(
      {RuleKey::match, compile_globs({".github/workflows/", ".github/actions/"}), RuleEffect::all, "CI."});
  add_workspace_rules(found);
  add_top_rule(found, compile_globs(code), RuleEffect::source,
               "The code of the package at the top. Its other files count as unowned too.");
}

}  // namespace ciplan::discover
