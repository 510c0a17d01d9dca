// The files that a first map takes for tests, prose and chores.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "advice/init/first_map.h"
#include "advice/workflows.h"

namespace ciplan {

using Globs = std::vector<std::string>;

Globs operator+(Globs first, const Globs& second);
GlobList compile_globs(const Globs& globs);

// A glob, and the glob for one path, with wildcards for the bytes that YAML cannot hold.
std::string writable_glob(std::string_view pattern);
std::string literal_glob(std::string_view path);

Globs of_all_ecosystems(Globs ecosystems::Ecosystem::* list);

struct KnownFiles {
  explicit KnownFiles(const Workflows& workflows);

  // Markdown elsewhere may be content, a prompt or a fixture, and docs/ may hold code or an API's schema.
  Globs docs_folder = {"{doc,docs}/**/*.{md,mdx,rst,png,jpg,jpeg,gif,svg,webp,ico}"};
  Globs docs_site = {"{doc,docs}/**/*.{css,html}",
                     "{doc,docs}/{conf.py,config.json,docs.json,Makefile,make.bat}",
                     "{doc,docs}/{nav,navigation,sidebars,_toc}.{json,yml,yaml}",
                     "{doc,docs}{/,-}requirements.txt",
                     "mkdocs{,.*}.yml",
                     ".readthedocs.{yml,yaml}"};
  Globs fragments = {".changeset/",  ".change{s,log}/", ".chloggen/",
                     "changelog.d/", "newsfragments/",  "releasenotes/notes/"};
  Globs package_docs =
      Globs{"{README,CHANGELOG,CONTRIBUTING}.{md,rst}", "{AGENTS,CLAUDE}.md"} + docs_folder + fragments;
  Globs chores = Globs{"*.md",
                       "**/README.md",
                       "{*[-_]docs,changelogs,rfcs}/**/*.md",
                       "CITATION.cff",
                       "CODEOWNERS",
                       ".mailmap",
                       ".git-blame-ignore-revs",
                       ".editorconfig",
                       ".pre-commit-config.yaml",
                       ".vscode/",
                       ".idea/",
                       ".zed/",
                       ".{agents,claude,codex,cursor,gemini}/",
                       ".cursorrules",
                       ".all-contributorsrc",
                       ".{coderabbit,mergify}.{yml,yaml}",
                       ".kodiak.toml",
                       "{,.}codecov.{yml,yaml}",
                       "{,.}release-plz.toml",
                       "{,.github/}renovate.{json,json5}",
                       ".github/**/*.md",
                       ".github/CODEOWNERS",
                       ".github/ISSUE_TEMPLATE/",
                       ".github/{DISCUSSION_TEMPLATE,PULL_REQUEST_TEMPLATE,instructions}/",
                       ".github/dependabot.yml",
                       ".github/{FUNDING,labeler,release,release-drafter,stale}.yml",
                       ".github/ciplan.schema.json"} +
                 fragments;
  Globs idle_workflows;
  Globs idle_settings;
  Globs test_folders = {"test/", "tests/"};
  Globs test_files = of_all_ecosystems(&ecosystems::Ecosystem::test_files);

  GlobList any_test = compile_globs(test_folders + of_all_ecosystems(&ecosystems::Ecosystem::own_tests) + test_files);
  GlobList any_doc = compile_globs(package_docs);
  GlobList any_chore =
      compile_globs(chores + docs_folder + docs_site + idle_workflows + idle_settings + Globs{"LICENSE*"});
};

// The code of the package whose root is the top, if there is one.
Globs top_code(const FirstMap& map, const ecosystems::Survey& survey);

}  // namespace ciplan
