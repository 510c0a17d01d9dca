// A Python package is built into a wheel and tested with pytest, by Poetry if it is set up for that, and else by uv.
#include <algorithm>
#include <set>

#include "ecosystems/document.h"
#include "ecosystems/python/python.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

constexpr int pytest_found_nothing = 5;

using Words = std::vector<std::string>;

void add_words(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Value pyproject_of(const Tree& tree, const Manifest& manifest) {
  const bool is_readable = file_name(manifest.path) == "pyproject.toml" && manifest.errors.empty();
  return is_readable ? Document(tree, manifest.path).top() : Value();
}

// The extras or groups in a table that are meant for tests.
Words names_for_tests(const Value& table) {
  Words names;
  for (const Value& entry : table.items) {
    if (entry.key == "test" || entry.key == "tests" || entry.key == "testing" || entry.key == "dev")
      names.push_back(entry.key);
  }
  return names;
}

void add_uv_test_options(const Value& pyproject, std::set<std::string>& options) {
  for (const std::string& extra : names_for_tests(pyproject["project"]["optional-dependencies"]))
    options.insert("--extra=" + extra);
  for (const std::string& group : names_for_tests(pyproject["dependency-groups"])) options.insert("--group=" + group);
}

bool uses_poetry(const CommandContext& context, const Value& pyproject) {
  return context.workspace == nullptr && !context.root_has("uv.lock") &&
         (context.root_has("poetry.lock") || !pyproject["tool"]["poetry"].is_null());
}

bool has_wheel(const Tree& tree, const Manifest& manifest, const Value& pyproject) {
  return !pyproject["build-system"].is_null() || tree.has(join_path(manifest.directory, "setup.py"));
}

bool has_python_tests(const CommandContext& context) {
  static const Glob tests("**/{test_*,*_test}.py");
  return !context.package_files(tests).empty();
}

// Without a file that is named as a test, pytest's settings may still find some, such as doctests.
Work pytest_work(const CommandContext& context, Command command) {
  static const Glob settings("{pytest.ini,tox.ini,setup.cfg,pyproject.toml,conftest.py,{test,tests}/**/*.py}");
  const auto speaks_of_tests = [&](std::string_view file) {
    return file.ends_with(".py") || file == "pytest.ini" ||
           context.tree.read(join_path(context.manifest.directory, file)).text.find("pytest") != std::string::npos;
  };
  if (!has_python_tests(context)) {
    if (context.is_root() && std::ranges::none_of(context.package_files(settings), speaks_of_tests)) return {};
    command.status_without_tests = pytest_found_nothing;
  }
  add_words(command.words, {"python", "-m", "pytest"});
  if (command.directory != context.manifest.directory)
    command.words.push_back(path_argument(command.directory, context.manifest.directory));
  // Their `tests` modules would clash with this one's.
  for (const std::string_view inner : context.inner_roots)
    command.words.push_back("--ignore=" + path_argument(command.directory, inner));
  return {{std::move(command)}};
}

Words requirements_files(const CommandContext& context) {
  static const Glob for_tests("{requirements{,-test,-tests,-dev},{test,dev}-requirements}.{txt,in}");
  Words paths;
  for (const std::string_view name : context.package_files(for_tests)) {
    const std::string path = join_path(context.manifest.directory, name);
    const bool is_compiled = path.ends_with(".in") && context.tree.has(path.substr(0, path.size() - 2) + "txt");
    if (!is_compiled) paths.push_back(path);
  }
  return paths;
}

// `-e PATH` in a requirements file is relative to where the installer runs, which is then a folder above the package.
std::string start_of_requirements(const CommandContext& context, const Words& files) {
  for (const std::string& file : files) {
    for (const std::string_view line : split(context.tree.read(file).text, '\n')) {
      if (!line.starts_with("-e ")) continue;
      const std::string_view written = trim(line.substr(0, line.find_first_of("[;#")).substr(3));
      for (std::string_view start = context.manifest.directory;; start = parent_directory(start)) {
        const std::optional<std::string> path = local_path(start, written);
        if (path && context.tree.has_folder(*path)) return std::string(start);
        if (start.empty()) break;
      }
    }
  }
  return context.manifest.directory;
}

Command uv_run(const CommandContext& context) {
  const Words files = requirements_files(context);
  Command command = {start_of_requirements(context, files), {"uv", "run", "--with=pytest"}};
  for (const std::string& file : files)
    command.words.push_back("--with-requirements=" + path_argument(command.directory, file));
  return command;
}

Command in_uv_project(const CommandContext& context, const Value& pyproject) {
  Command command = uv_run(context);
  if (command.directory != context.manifest.directory)
    command.words.push_back("--project=" + path_argument(command.directory, context.manifest.directory));
  if (context.root_has("uv.lock")) command.words.emplace_back("--locked");
  std::set<std::string> options;
  add_uv_test_options(pyproject, options);
  command.words.insert(command.words.end(), options.begin(), options.end());
  return command;
}

void add_group_requirements(const Value& groups, Words names, Words& words) {
  for (size_t next = 0; next < names.size(); ++next) {
    for (const Value& item : groups[names[next]].items) {
      const std::string& included = item["include-group"].text;
      if (item.is_scalar()) words.push_back("--with=" + item.text);
      if (!included.empty() && std::ranges::count(names, included) == 0) names.push_back(included);
    }
  }
}

// The manifests give only names, for which the index may have another release. So siblings are installed by path, and
// those that the build needs are offered as wheels.
Commands commands_without_project(const CommandContext& context, const Value& pyproject) {
  const Manifest& manifest = context.manifest;
  Command build = {manifest.directory, {"uv", "build", "--wheel"}};
  Command test = uv_run(context);
  test.words.emplace_back("--no-project");
  Commands commands;
  for (const Manifest* sibling : context.dependencies()) {
    if (sibling->name.empty()) continue;
    test.words.push_back("--with-editable=" + path_argument(test.directory, sibling->directory));
    const bool is_build_tool = std::ranges::any_of(manifest.requirements, [&](const Requirement& requirement) {
      return requirement.purpose == Purpose::build && requirement.name == sibling->name;
    });
    if (!is_build_tool) continue;
    commands.needs_builds = true;
    for (Command* command : {&build, &test})
      command->words.push_back("--find-links=" +
                               path_argument(command->directory, join_path(sibling->directory, "dist")));
  }
  if (has_wheel(context.tree, manifest, pyproject) || !manifest.name.empty()) {
    const Words extras = pyproject["project"].is_null()
                             ? Words{"test", "tests", "testing", "dev"}
                             : names_for_tests(pyproject["project"]["optional-dependencies"]);
    test.words.push_back(concat("--with-editable=", path_argument(test.directory, manifest.directory),
                                extras.empty() ? "" : concat('[', join(extras, ","), ']')));
  }
  add_group_requirements(pyproject["dependency-groups"], names_for_tests(pyproject["dependency-groups"]), test.words);
  if (has_wheel(context.tree, manifest, pyproject)) commands.build = {{std::move(build)}};
  commands.test = pytest_work(context, std::move(test));
  return commands;
}

Commands poetry_commands(const CommandContext& context, const Value& pyproject) {
  const std::string& directory = context.manifest.directory;
  const Value& poetry = pyproject["tool"]["poetry"];
  Commands commands = {.install = {{directory, {"poetry", "install", "--all-extras"}}},
                       .test = pytest_work(context, {directory, {"poetry", "run"}})};
  // An optional group is not installed unasked.
  for (const std::string& group : names_for_tests(poetry["group"]))
    commands.install[0].words.push_back("--with=" + group);
  if (!commands.test.commands.empty() &&
      std::ranges::count(context.manifest.requirements, "pytest", &Requirement::name) == 0)
    commands.install.push_back({directory, {"poetry", "run", "pip", "install", "pytest"}});
  if (poetry["package-mode"].text != "false") commands.build = {{{directory, {"poetry", "build"}}}};
  return commands;
}

}  // namespace

Tools python_tools(const CommandContext& context) {
  return {{uses_poetry(context, pyproject_of(context.tree, context.manifest)) ? "poetry" : "uv", "latest"}};
}

Commands python_commands(const CommandContext& context) {
  const Value pyproject = pyproject_of(context.tree, context.manifest);
  if (uses_poetry(context, pyproject)) return poetry_commands(context, pyproject);
  if (context.workspace == nullptr && !context.root_has("uv.lock") && context.manifest.redirects.empty())
    return commands_without_project(context, pyproject);
  Commands commands = {.test = pytest_work(context, in_uv_project(context, pyproject))};
  if (has_wheel(context.tree, context.manifest, pyproject))
    commands.build = {{{context.manifest.directory, {"uv", "build", "--wheel"}}}};
  return commands;
}

Commands python_workspace_commands(const CommandContext& context) {
  const Value pyproject = pyproject_of(context.tree, context.manifest);
  std::set<std::string> options = {"--all-packages"};
  if (context.root_has("uv.lock")) options.insert("--locked");
  add_uv_test_options(pyproject, options);
  for (const Manifest* member : context.members) add_uv_test_options(pyproject_of(context.tree, *member), options);
  Commands commands = {.install = {{context.manifest.directory, {"uv", "sync"}}}};
  commands.install[0].words.insert(commands.install[0].words.end(), options.begin(), options.end());
  if (has_python_tests(context)) {
    Command test = in_uv_project(context, pyproject);
    test.words.emplace_back("--all-packages");
    commands.test = pytest_work(context, std::move(test));
  }
  return commands;
}

}  // namespace ciplan::ecosystems
