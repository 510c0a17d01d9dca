#include "ecosystems/python/python.h"
#include "ecosystems/lockfile.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

Quotes python_quotes_at(std::string_view rest) {
  const bool triple = rest.starts_with(R"(""")") || rest.starts_with("'''");
  return triple ? Quotes{3, std::string(rest.substr(0, 3))} : plain_quotes_at(rest);
}

bool is_python_manifest_name(std::string_view name) {
  return name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg";
}

// A setup.py is code too.
bool python_reads_with_manifest(std::string_view name) {
  const bool is_list = name.ends_with(".txt") || name.ends_with(".in");
  return name == "pyproject.toml" || name == "setup.cfg" || (is_list && name.find("requirements") != std::string::npos);
}

}  // namespace

const Syntax python_syntax = {
    .quotes_at = python_quotes_at, .line_comment = "#", .has_block_comments = false, .keeps_line_feeds = true};

Ecosystem python_ecosystem() {
  return {.name = "python",
          .wants = [](const Tree& /*tree*/, std::string_view path) { return is_python_manifest_name(file_name(path)); },
          .wants_as_fallback = is_python_service,
          .read = read_python,
          .reads_with_manifest = python_reads_with_manifest,
          .installed_folders = {"site-packages"},
          .yields_to_outer_package = true,
          .workspace_files = {"pyproject.toml", "uv.toml", ".python-version"},
          .shared_settings = {"conftest.py", "pytest.ini"},
          .lockfiles = {{"uv.lock", read_uv_lockfile}, {"poetry.lock", read_poetry_lockfile}, {"pdm.lock"}},
          .source_suffixes = {".py"},
          .searches = [](std::string_view path) { return path.ends_with(".py"); },
          .references = python_references,
          .import_names = python_import_names,
          .test_files = {"conftest.py", "pytest.ini"},
          .unshipped = {std::string(beside_python_code)},
          .tools = python_tools,
          .commands = python_commands,
          .workspace_commands = python_workspace_commands,
          .manager_processes = "{uv,poetry,python* poetry} *"};
}

}  // namespace ciplan::ecosystems
