// Which scripts build and test a JavaScript package: its own, or else those of its workspace's root.
#include <algorithm>

#include "ecosystems/document.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

const Glob& named_as_test() {
  static const Glob glob("**/{*[._-]{test,spec},test,__tests__/**/*}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}");
  return glob;
}

bool has_script_tests(const CommandContext& context) {
  static const Glob in_test_folder("{test,tests,spec}/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}");
  return !context.package_files(named_as_test()).empty() || !context.package_files(in_test_folder).empty();
}

class Scripts {
 public:
  Scripts(const Tree& tree, const Manifest& manifest, std::string manager)
      : manifest_(manifest), manager_(std::move(manager)) {
    if (file_name(manifest.path).starts_with("package.")) scripts_ = Document(tree, manifest.path)["scripts"];
    std::erase_if(scripts_.items, [](const Value& script) {
      return trim(script.text).empty() || script.text.find(npm_placeholder) != std::string::npos;
    });
  }

  // Whether the script is there, and does more than call those of the workspace's members.
  [[nodiscard]] bool has_own(const std::string& name) const {
    static const Glob delegating(
        "{,* }{turbo,nx,lerna,pnpm -r,pnpm run -r,pnpm * -r,--recursive,--filter*,-F,--workspaces,-ws,workspaces,"
        "workspace,--cwd}{, *}",
        GlobKind::text);
    const std::string& text = scripts_[leads_to(name)].text;
    return !text.empty() && !(manifest_.workspace && delegating.matches(text));
  }

  // Empty if there is none.
  [[nodiscard]] std::string test_script() const {
    for (const std::string name : {"test", "test:unit", "test:lib", "test:ci"}) {
      if (has_own(name)) return name;
    }
    return {};
  }

  [[nodiscard]] Command run(const std::string& name) const { return {manifest_.directory, {manager_, "run", name}}; }

  // The script as a command that runs only the tests in the paths after it, if it is Vitest or Jest and little else.
  [[nodiscard]] std::optional<Command> run_on_paths(const std::string& name) const {
    static const Glob runner("{vitest,jest}{, run}{, -*}", GlobKind::text);
    static const Glob chooses_tests("*{[&|;],/,--project,--dir}*", GlobKind::text);
    const std::string last = leads_to(name);
    const std::string& text = scripts_[last].text;
    if (!runner.matches(text) || chooses_tests.matches(text)) return std::nullopt;
    Command command = run(last);
    if (manager_ == "npm") command.words.emplace_back("--");
    return command;
  }

 private:
  // Follows scripts that do nothing but run another.
  [[nodiscard]] std::string leads_to(std::string name) const {
    for (size_t step = 0; step < scripts_.items.size(); ++step) {
      const std::string& text = scripts_[name].text;
      const std::string last = text.substr(text.rfind(' ') + 1);
      const bool only_calls = text == concat(manager_, " run ", last) || text == concat(manager_, ' ', last);
      const bool has_hook = !scripts_["pre" + name].is_null() || !scripts_["post" + name].is_null();
      if (!only_calls || has_hook || scripts_[last].is_null()) break;
      name = last;
    }
    return name;
  }

  const Manifest& manifest_;
  std::string manager_;
  Value scripts_;
};

Command installed_program(const CommandContext& context, const std::string& manager, const std::string& program) {
  if (manager == "npm") return {context.root().directory, {"npm", "exec", "--no", "--", program}};
  return {context.root().directory, {manager, manager == "pnpm" ? "exec" : "run", program}};
}

bool is_nx_member(const CommandContext& context) {
  return !context.is_root() && context.root_has("nx.json") &&
         context.tree.has(join_path(context.manifest.directory, "project.json"));
}

// Plug-ins add targets that no file shows, so only Nx knows whether a project has one. In a list it passes over those
// that do not, and so a project with test files is run alone, which then fails.
Work nx_target(const CommandContext& context, const std::string& manager, const std::string& target) {
  const Document project(context.tree, join_path(context.manifest.directory, "project.json"));
  const std::string& name = project["name"].is_null() ? context.manifest.name : project["name"].text;
  if (name.empty() || name.starts_with('-')) return {.unknown = "its project.json has no name that Nx could be given"};
  Command command = installed_program(context, manager, "nx");
  const bool is_test = target == "test";
  if (is_test && (has_script_tests(context) || !project["targets"][target].is_null())) {
    command.words.insert(command.words.end(), {"run", concat(name, ':', target)});
    return {{std::move(command)}};
  }
  command.words.insert(command.words.end(), {"run-many", "--targets=" + target, "--projects"});
  command.listed = {name};
  return {.commands = {std::move(command)}, .shows_no_tests = is_test};
}

// What runs the tests that have no script of their own.
struct RootRunner {
  Command command;
  bool takes_paths;

  // Each package gets a call of its own: in a shared list, one whose tests the runner does not find would pass unseen.
  // Jest reads each path as a pattern, so one with odd characters could match nothing.
  [[nodiscard]] Work on(std::vector<std::string> paths) const {
    Work work = {{command}};
    if (takes_paths && std::ranges::all_of(paths, is_plain_path))
      std::ranges::move(paths, std::back_inserter(work.commands[0].words));
    return work;
  }
};

std::optional<RootRunner> root_runner(const CommandContext& context, const std::string& manager) {
  const Scripts scripts(context.tree, context.root(), manager);
  if (const std::string name = scripts.test_script(); !name.empty()) {
    const std::optional<Command> on_paths = scripts.run_on_paths(name);
    return RootRunner{on_paths.value_or(scripts.run(name)), on_paths.has_value()};
  }
  for (const std::string runner : {"vitest", "jest"}) {
    if (context.tree.starting_with(context.path_in_root(runner + ".config.")).empty()) continue;
    return RootRunner{installed_program(context, manager, runner), true};
  }
  return std::nullopt;
}

Work nothing_runs_tests() { return {.unknown = "it has test files, and no test script"}; }

Work tests_beside_root(const CommandContext& context, const std::string& manager) {
  const std::optional<RootRunner> runner = root_runner(context, manager);
  if (runner && !runner->takes_paths) return runner->on({});
  if (!has_script_tests(context)) return {};
  if (!runner) return nothing_runs_tests();
  std::vector<std::string> paths;
  for (const std::string_view file : context.package_files(named_as_test())) paths.push_back(concat("./", file));
  constexpr size_t most_paths = 200;
  return runner->on(paths.size() <= most_paths ? std::move(paths) : std::vector<std::string>());
}

Work script_tests(const CommandContext& context, const Scripts& scripts, const std::string& manager) {
  if (context.workspace == &context.manifest) return tests_beside_root(context, manager);
  if (const std::string name = scripts.test_script(); !name.empty()) return {{scripts.run(name)}};
  if (is_nx_member(context)) return nx_target(context, manager, "test");
  const std::optional<RootRunner> runner = context.is_root() ? std::nullopt : root_runner(context, manager);
  if (runner && !runner->takes_paths) return runner->on({});
  if (!has_script_tests(context)) return {};
  // The root's runner would pass over the tests of another runner without a word.
  static const Glob other_runner("{playwright,cypress}.config.*");
  if (!runner || !context.package_files(other_runner).empty()) return nothing_runs_tests();
  return runner->on({path_argument(context.root().directory, context.manifest.directory) + '/'});
}

Work script_build(const CommandContext& context, const Scripts& scripts, const std::string& manager) {
  if (!scripts.has_own("build")) return is_nx_member(context) ? nx_target(context, manager, "build") : Work();
  const std::string path = path_argument(context.root().directory, context.manifest.directory);
  if (manager != "pnpm" || context.is_root() || !is_plain_path(path)) return {{scripts.run("build")}};
  // pnpm builds a list side by side.
  return {{{.directory = context.root().directory,
            .words = {"pnpm"},
            .listed = {concat("--filter={", path, '}')},
            .after_list = {"run", "build"}}}};
}

}  // namespace

Commands npm_commands(const CommandContext& context) {
  const NodeManager manager = node_manager(context);
  const Scripts scripts(context.tree, context.manifest, manager.name);
  return {.install = {npm_install(context, manager)},
          .build = script_build(context, scripts, manager.name),
          .test = script_tests(context, scripts, manager.name),
          .needs_builds = true};
}

Commands npm_workspace_commands(const CommandContext& context) {
  const NodeManager manager = node_manager(context);
  const Scripts scripts(context.tree, context.manifest, manager.name);
  const auto build_themselves = std::ranges::count_if(context.members, [&](const Manifest* member) {
    return member->errors.empty() && Scripts(context.tree, *member, manager.name).has_own("build");
  });
  Commands commands = {.install = {npm_install(context, manager)}, .test = tests_beside_root(context, manager.name)};
  if (scripts.has_own("build") && 2 * static_cast<size_t>(build_themselves) < context.members.size())
    commands.build = {{scripts.run("build")}};
  return commands;
}

}  // namespace ciplan::ecosystems
