// The files that a first map takes for tests, prose and chores.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "advice/init/first_map.h"

namespace ciplan {

using Globs = std::vector<std::string>;

Globs operator+(Globs first, const Globs& second);
GlobList compile_globs(const Globs& globs);

// A glob, and the glob for one path, with wildcards for the bytes that YAML cannot hold.
std::string writable_glob(std::string_view pattern);
std::string literal_glob(std::string_view path);

Globs of_all_ecosystems(Globs ecosystems::Ecosystem::* list);

struct KnownFiles {
  // Markdown elsewhere may be content, a prompt or a fixture, and docs/ may hold code or an API's schema.
  Globs docs_folder = {"{doc,docs}/**/*.{md,rst,png,jpg,gif,svg}"};
  Globs package_docs = Globs{"{README,CHANGELOG,CONTRIBUTING}.{md,rst}"} + docs_folder;
  Globs chores = {"*.md",
                  "**/README.md",
                  ".editorconfig",
                  ".pre-commit-config.yaml",
                  ".vscode/",
                  ".github/*.md",
                  ".github/CODEOWNERS",
                  ".github/ISSUE_TEMPLATE/",
                  ".github/dependabot.yml",
                  ".github/ciplan.schema.json"};
  Globs test_folders = {"test/", "tests/"};
  Globs test_files = of_all_ecosystems(&ecosystems::Ecosystem::test_files);

  GlobList any_test = compile_globs(test_folders + of_all_ecosystems(&ecosystems::Ecosystem::own_tests) + test_files);
  GlobList any_doc = compile_globs(package_docs);
  GlobList any_chore = compile_globs(chores + docs_folder + Globs{"LICENSE*"});
};

// The code of the package whose root is the top, if there is one.
Globs top_code(const FirstMap& map, const ecosystems::Survey& survey);

}  // namespace ciplan
