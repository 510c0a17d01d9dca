#include "advice/init/commands.h"

#include <algorithm>
#include <cctype>

#include "support/graph.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::manifests {
namespace {

using Steps = std::vector<std::string>;

struct Recipe {
  Steps setup = {};
  Steps build = {};
  Steps test = {};
};

std::string shell_word(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 ||
           std::string_view("./_-@").find(byte) != std::string_view::npos;
  });
  return plain ? std::string(text) : concat('\'', replace_all(text, "'", "'\\''"), '\'');
}

// Always starts with a dot, so that no tool takes it for a name or an option.
std::string path_from(std::string_view from, std::string_view to) {
  Steps parts;
  for (; !is_within(to, from); from = parent_directory(from)) parts.emplace_back("..");
  if (parts.empty()) parts.emplace_back(".");
  return join_path(join(parts, "/"), path_below(to, from));
}

bool is_for_tests(std::string_view name) {
  return name == "test" || name == "tests" || name == "testing" || name == "dev";
}

class CommandWriter {
 public:
  CommandWriter(const SourceTree& tree, const Survey& survey) : tree_(tree), survey_(survey) {
    std::vector<Graph::Edge> edges;
    for (size_t index = 0; index < survey.projects.size(); ++index) {
      for (const Link& link : survey.projects[index].links) {
        for (const size_t target : link.projects)
          edges.push_back({static_cast<uint32_t>(index), static_cast<uint32_t>(target)});
      }
    }
    order_ = find_components(Graph(survey.projects.size(), edges)).order;
  }

  [[nodiscard]] Recipe recipe(size_t index) const {
    const Manifest& own = manifest(index);
    if (own.ecosystem == Ecosystem::python) return python(index);
    if (own.ecosystem == Ecosystem::npm) return npm(index);
    if (own.ecosystem == Ecosystem::go) return {{}, {"go build ./..."}, {"go test ./..."}};
    // At the root of a workspace, Cargo would take its default members.
    const std::string which = own.workspace ? " --package " + shell_word(own.name) : "";
    return {{}, {"cargo build" + which}, {"cargo test" + which}};
  }

 private:
  [[nodiscard]] const Manifest& manifest(size_t index) const { return survey_.projects[index].manifest; }

  [[nodiscard]] const Manifest& root_of(size_t index) const {
    return manifest(survey_.projects[index].workspace.value_or(index));
  }

  [[nodiscard]] bool root_has(size_t index, std::string_view name) const {
    return tree_.has(join_path(root_of(index).directory, name));
  }

  [[nodiscard]] std::string path_to(size_t from, size_t to) const {
    return shell_word(path_from(manifest(from).directory, manifest(to).directory));
  }

  // Of the same ecosystem, each after its own dependencies. The first link must be at least `least`.
  [[nodiscard]] std::vector<size_t> dependencies(size_t index, Need least) const {
    std::set<size_t> found = {index};
    for (std::vector<size_t> waiting = {index}; !waiting.empty();) {
      const size_t next = waiting.back();
      waiting.pop_back();
      for (const Link& link : survey_.projects[next].links) {
        if (link.requirement.need < (next == index ? least : Need::runtime)) continue;
        for (const size_t target : link.projects) {
          if (manifest(target).ecosystem == manifest(index).ecosystem && found.insert(target).second)
            waiting.push_back(target);
        }
      }
    }
    std::vector<size_t> ordered;
    std::ranges::copy_if(order_, std::back_inserter(ordered),
                         [&](size_t at) { return at != index && found.contains(at); });
    return ordered;
  }

  // pytest exits with 5 when it finds no test, which is an error only in a package that has some.
  [[nodiscard]] std::string pytest(size_t index, std::string_view runner) const {
    static const Glob test_file("**/{test_*,*_test}.py");
    const bool has_tests = std::ranges::any_of(tree_.below(manifest(index).directory),
                                               [](const std::string& path) { return test_file.matches(path); });
    return has_tests ? concat(runner, " pytest") : concat("{ ", runner, " pytest || [ $? = 5 ]; }");
  }

  [[nodiscard]] Recipe python(size_t index) const {
    const Manifest& own = manifest(index);
    if (own.uses_poetry) {
      return {{"pipx install poetry"},
              {own.makes_wheel ? "poetry build" : "poetry check"},
              {"poetry install --all-extras", "poetry run pip install pytest", pytest(index, "poetry run")}};
    }
    if (survey_.projects[index].workspace || !own.redirects.empty() || root_has(index, "uv.lock")) {
      return {{"pipx install uv"},
              {own.makes_wheel ? "uv build" : "uv sync"},
              {pytest(index, concat("uv run", test_options(own, true), " --with pytest python -m"))}};
    }
    return pip(index);
  }

  static std::string test_options(const Manifest& own, bool with_extras) {
    std::set<std::string> options;
    for (const std::string& group : own.groups) {
      if (is_for_tests(group)) options.insert(" --group " + group);
    }
    for (const std::string& extra : with_extras ? test_extras(own) : Steps{}) options.insert(" --extra " + extra);
    return join({options.begin(), options.end()}, "");
  }

  static Steps test_extras(const Manifest& own) {
    std::set<std::string> extras;
    for (const Requirement& requirement : own.requirements) {
      if (is_for_tests(requirement.of_extra)) extras.insert(requirement.of_extra);
    }
    return {extras.begin(), extras.end()};
  }

  // pip knows nothing of the repository, and would look for its packages in the index.
  [[nodiscard]] Recipe pip(size_t index) const {
    const Manifest& own = manifest(index);
    Recipe recipe{{"python3 -m venv $RUNNER_TEMP/venv", ". $RUNNER_TEMP/venv/bin/activate"},
                  {"pip wheel --no-deps -w dist ."}};
    for (const size_t tool : dependencies(index, Need::build)) {
      if (recipe.setup.size() == 2) recipe.setup.emplace_back("export PIP_FIND_LINKS=$RUNNER_TEMP");
      recipe.setup.push_back("pip wheel --no-deps -w $RUNNER_TEMP " + path_to(index, tool));
    }
    const Steps extras = test_extras(own);
    std::string install = "pip install pytest -e " + (extras.empty() ? "." : concat("'.[", join(extras, ","), "]'"));
    for (const size_t other : dependencies(index, Need::test)) install += " -e " + path_to(index, other);
    for (const std::string_view suffix : {"", "-test", "-tests", "-dev"}) {
      const std::string name = concat("requirements", suffix, ".txt");
      if (tree_.has(join_path(own.directory, name))) install += " -r " + name;
    }
    const std::string groups = test_options(own, false);
    if (!groups.empty()) recipe.test.emplace_back("pip install -U pip");  // --group came with pip 25.1.
    recipe.test.insert(recipe.test.end(), {install + groups, pytest(index, "python -m")});
    return recipe;
  }

  struct NodeTool {
    std::string enable;
    std::string install;
    std::string run = "npm run --if-present ";
  };

  [[nodiscard]] NodeTool node_tool(size_t index) const {
    if (root_has(index, "pnpm-lock.yaml") || root_has(index, "pnpm-workspace.yaml")) {
      return {"corepack enable", "pnpm install", "pnpm run --if-present "};
    }
    // Yarn cannot pass over a missing script, and its `exec` gives npm what Plug'n'Play needs.
    if (root_has(index, "yarn.lock") || root_has(index, ".yarnrc.yml")) {
      return {"corepack enable", "yarn install", "yarn exec -- npm run --if-present "};
    }
    if (root_has(index, "bun.lock") || root_has(index, "bun.lockb")) {
      return {"npm install --global bun", "bun install", "bun run --if-present "};
    }
    return {"", root_has(index, "package-lock.json") ? "npm ci" : "npm install"};
  }

  [[nodiscard]] Recipe npm(size_t index) const {
    const std::string run = node_tool(index).run;
    Recipe recipe{{}, {run + "build"}, {run + "build", run + "test"}};
    const auto add_once = [&](std::string_view directory, const std::string& command) {
      const std::string path = shell_word(path_from(manifest(index).directory, directory));
      const std::string step = path == "." ? command : concat("(cd ", path, " && ", command, ')');
      if (!command.empty() && std::ranges::count(recipe.setup, step) == 0) recipe.setup.push_back(step);
    };
    // pnpm finds the dependencies itself, so its command does not go out of date.
    const std::optional<size_t> workspace = survey_.projects[index].workspace;
    const bool in_pnpm_workspace = run.starts_with("pnpm") && workspace && workspace != index;
    std::vector<size_t> packages = dependencies(index, Need::build);
    packages.push_back(index);
    for (const size_t package : packages) {
      const NodeTool tool = node_tool(package);
      add_once(manifest(index).directory, tool.enable);
      add_once(root_of(package).directory, tool.install);
      const bool left_to_pnpm = in_pnpm_workspace && survey_.projects[package].workspace == workspace;
      if (package != index && !left_to_pnpm) add_once(manifest(package).directory, tool.run + "build");
    }
    if (in_pnpm_workspace) recipe.setup.emplace_back("pnpm --filter '{.}^...' run --if-present build");
    return recipe;
  }

  const SourceTree& tree_;
  const Survey& survey_;
  std::vector<uint32_t> order_;
};

}  // namespace

void add_commands(Draft& draft, const SourceTree& tree, const Survey& survey) {
  const CommandWriter writer(tree, survey);
  for (DraftPackage& package : draft.packages) {
    for (const size_t project : package.projects) {
      const Recipe recipe = writer.recipe(project);
      for (const auto& [name, steps] :
           {std::pair{"setup", &recipe.setup}, {"build", &recipe.build}, {"test", &recipe.test}}) {
        if (steps->empty()) continue;
        std::string& command = package.commands[name];
        command += concat(command.empty() ? "" : " && ", join(*steps, " && "));
      }
    }
  }
}

}  // namespace ciplan::manifests
