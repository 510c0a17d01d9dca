// Globs for the files that no build or test is expected to read, such as prose and the settings of editors and bots. By
// default a change to one selects nothing, unless some package uses it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/glob.h"

namespace ciplan::discover {

using Globs = std::vector<std::string>;

Globs operator+(Globs first, const Globs& second);
GlobList compile_globs(const Globs& globs);

struct KnownFiles {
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
  Globs housekeeping = Globs{"*.md",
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

  // Prose in these is a program's input.
  Globs but_not_data = {"!**/{{,*[-_]}fixture{,s},__fixtures__,test{,-,_}data,{,*-}template{,s},template-*}/**"};

  GlobList package_prose = compile_globs(package_docs + but_not_data);
  GlobList top_prose = compile_globs(docs_folder + docs_site + housekeeping + Globs{"LICENSE*"} + but_not_data);
};

const KnownFiles& known_files();

// Whether the default rules may make a file select nothing. `root` is that of its package, or "" without one.
bool may_be_prose(std::string_view path, std::string_view root);

// Whether a folder of this name holds fixtures or others' code, and so is not searched.
bool holds_no_own_code(std::string_view name);

}  // namespace ciplan::discover
