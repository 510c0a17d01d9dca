#include <set>

#include "ecosystems/document.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/python/python.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Quotes python_quotes_at(std::string_view rest) {
  const bool triple = rest.starts_with(R"(""")") || rest.starts_with("'''");
  return triple ? Quotes{3, std::string(rest.substr(0, 3))} : plain_quotes_at(rest);
}

bool is_for_tests(std::string_view name) {
  return name == "test" || name == "tests" || name == "testing" || name == "dev";
}

// What pyproject.toml says of how to build and test.
struct PythonTools {
  bool uses_poetry = false;
  bool makes_wheel = true;
  std::string test_groups = {};  // As options.
};

PythonTools python_tools(const SourceTree& tree, const Manifest& own) {
  if (file_name(own.path) != "pyproject.toml") return {};
  const Document document(tree, own.path);
  const Value& tool = document["tool"];
  PythonTools tools{!tool["poetry"].is_null() || tree.has(join_path(own.directory, "poetry.lock"))};
  tools.makes_wheel = (!document["build-system"].is_null() || tools.uses_poetry) &&
                      tool["uv"]["package"].text != "false" && tool["poetry"]["package-mode"].text != "false";
  for (const Value& group : document["dependency-groups"].items) {
    if (is_for_tests(group.key)) tools.test_groups += " --group " + group.key;
  }
  return tools;
}

std::vector<std::string> test_extras(const Manifest& own) {
  std::set<std::string> extras;
  for (const Requirement& requirement : own.requirements) {
    if (is_for_tests(requirement.of_extra)) extras.insert(requirement.of_extra);
  }
  return {extras.begin(), extras.end()};
}

// pytest exits with 5 when it finds no test, which is an error only in a package that has some.
std::string pytest(const CommandContext& context, size_t index, std::string_view runner) {
  static const Glob test_file("**/{test_*,*_test}.py");
  const bool has_tests = std::ranges::any_of(context.tree().below(context.manifest(index).directory),
                                             [](const std::string& path) { return test_file.matches(path); });
  return has_tests ? concat(runner, " pytest") : concat("{ ", runner, " pytest || [ $? = 5 ]; }");
}

// pip knows nothing of the repository, and would look for its packages in the index.
Commands pip(const CommandContext& context, size_t index, const std::string& groups) {
  const Manifest& own = context.manifest(index);
  Commands commands{{"python3 -m venv $RUNNER_TEMP/venv", ". $RUNNER_TEMP/venv/bin/activate"},
                    {"pip wheel --no-deps -w dist ."}};
  for (const size_t tool : context.dependencies(index, Purpose::build)) {
    if (commands.setup.size() == 2) commands.setup.emplace_back("export PIP_FIND_LINKS=$RUNNER_TEMP");
    commands.setup.push_back("pip wheel --no-deps -w $RUNNER_TEMP " +
                             context.path_to(index, context.manifest(tool).directory));
  }
  const std::vector<std::string> extras = test_extras(own);
  std::string install = "pip install pytest -e " + (extras.empty() ? "." : concat("'.[", join(extras, ","), "]'"));
  for (const size_t other : context.dependencies(index, Purpose::test))
    install += " -e " + context.path_to(index, context.manifest(other).directory);
  for (const std::string_view suffix : {"", "-test", "-tests", "-dev"}) {
    const std::string name = concat("requirements", suffix, ".txt");
    if (context.tree().has(join_path(own.directory, name))) install += " -r " + name;
  }
  if (!groups.empty()) commands.test.emplace_back("pip install -U pip");  // --group came with pip 25.1.
  commands.test.insert(commands.test.end(), {install + groups, pytest(context, index, "python -m")});
  return commands;
}

Commands python_commands(const CommandContext& context, size_t index) {
  const Manifest& own = context.manifest(index);
  const PythonTools tools = python_tools(context.tree(), own);
  if (tools.uses_poetry) {
    return {{"pipx install poetry"},
            {tools.makes_wheel ? "poetry build" : "poetry check"},
            {"poetry install --all-extras", "poetry run pip install pytest", pytest(context, index, "poetry run")}};
  }
  if (!context.project(index).workspace && own.redirects.empty() && !context.root_has(index, "uv.lock")) {
    return pip(context, index, tools.test_groups);
  }
  std::string run = "uv run";
  for (const std::string& extra : test_extras(own)) run += " --extra " + extra;
  return {{"pipx install uv"},
          {tools.makes_wheel ? "uv build" : "uv sync"},
          {pytest(context, index, concat(run, tools.test_groups, " --with pytest python -m"))}};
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
