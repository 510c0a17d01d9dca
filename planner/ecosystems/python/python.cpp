#include "ecosystems/python/python.h"
#include "ecosystems/lockfile.h"

namespace ciplan::ecosystems {
namespace {

Quotes python_quotes_at(std::string_view rest) {
  const bool triple = rest.starts_with(R"(""")") || rest.starts_with("'''");
  return triple ? Quotes{3, std::string(rest.substr(0, 3))} : plain_quotes_at(rest);
}

}  // namespace

const Syntax python_syntax = {
    .quotes_at = python_quotes_at, .line_comment = "#", .has_block_comments = false, .keeps_line_feeds = true};

Ecosystem python_ecosystem() {
  return {.name = "python",
          .manifest_names = {"pyproject.toml", "setup.py", "setup.cfg"},
          .installed_folders = {"site-packages"},
          .read = read_python,
          .workspace_files = {"pyproject.toml", "uv.lock", "uv.toml", ".python-version"},
          .lockfiles = {{"uv.lock", read_uv_lockfile, uv_may_hide_edges}},
          .locked_parts = {{"pyproject.toml", {"dependency-groups", "*"}},
                           {"pyproject.toml", {"tool", "uv", "dev-dependencies"}},
                           {"pyproject.toml", {"tool", "uv", "constraint-dependencies"}},
                           {"pyproject.toml", {"tool", "uv", "override-dependencies"}}},
          .source_suffixes = {".py"},
          .references = python_references,
          .import_names = python_import_names,
          .test_files = {"conftest.py", "pytest.ini"},
          .commands = python_commands};
}

}  // namespace ciplan::ecosystems
