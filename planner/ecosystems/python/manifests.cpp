#include <algorithm>
#include <array>

#include "ecosystems/document.h"
#include "ecosystems/python/python.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

constexpr std::array<std::string_view, 5> prose_testers = {"mktestdocs", "pytest-codeblocks", "pytest-examples",
                                                           "pytest-markdown-docs", "sybil"};

// One value, or each of a list of them.
std::span<const Value> one_or_many(const Value& value) {
  if (value.is_list()) return value.items;
  return {&value, value.is_null() ? 0U : 1U};
}

Requirement listed_by_extra(std::string_view extra) {
  return {.name = "", .purpose = Purpose::runtime, .of_extra = normalize_python_name(extra)};
}

class Pyproject {
 public:
  Pyproject(const Tree& tree, Manifest& manifest)
      : tree_(tree), manifest_(manifest), document_(tree, manifest.path), tool_(document_["tool"]) {}

  void read() {
    const Value& project = document_["project"];
    const Value& version = project["version"].is_null() ? tool_["poetry"]["version"] : project["version"];
    if (version.kind == Value::Kind::string)
      manifest_.versions.push_back({version.text, manifest_.path, version.key_place});
    const Value& name = project["name"].is_null() ? tool_["poetry"]["name"] : project["name"];
    manifest_.name = normalize_python_name(document_.text(name));
    const bool builds = !document_["build-system"].is_null();
    if (project.is_null() && tool_["poetry"].is_null() && !builds) manifest_.is_package = false;

    if (trim(document_.file().text).empty() && !has_setuptools_files()) {
      manifest_.warnings.push_back(
          {"this file is empty, so it declares no package", "restore it, or remove it", manifest_.path});
    }

    add_list(document_["build-system"]["requires"], {"", Purpose::build});
    add_list(project["dependencies"], {"", Purpose::runtime});
    for (const Value& extra : document_.table(project["optional-dependencies"])) {
      add_list(extra, listed_by_extra(extra.key));
    }
    for (const Value& group : document_.table(document_["dependency-groups"])) {
      add_list(group, {"", Purpose::test});
    }
    add_readme(project["readme"].is_mapping() ? project["readme"]["file"] : project["readme"]);

    for (const Value& program : project["scripts"].items) manifest_.programs.push_back(program.key);

    read_uv();
    read_poetry();
    read_other_tools();
    read_dynamic(project["dynamic"]);
    read_outside_paths();
    // Groups alone declare no project, but they serve the code beside them. At the top they serve everything.
    const bool has_only_groups = !manifest_.is_package && !manifest_.requirements.empty() && !manifest_.workspace &&
                                 !manifest_.directory.empty();
    if (has_only_groups || (manifest_.workspace && manifest_.is_package && !builds)) {
      manifest_.only_with_code = "{*.py,*/__init__.py,{src,test,tests}/**/*.py}";
    }
  }

 private:
  [[nodiscard]] bool has_setuptools_files() const {
    return tree_.has(join_path(manifest_.directory, "setup.py")) ||
           tree_.has(join_path(manifest_.directory, "setup.cfg"));
  }

  std::optional<std::string> path_of(const Value& written) {
    return written.is_null() ? std::nullopt : local_path(manifest_.directory, document_.text(written));
  }

  void add_list(const Value& list, const Requirement& pattern) {
    for (const Value& item : document_.list(list)) {
      if (item.find("include-group") != nullptr) continue;  // Every group is read anyway.
      add_python_requirement(document_.file(), item.place, document_.text(item), pattern, manifest_);
    }
  }

  void add_files(const Value& names, const Requirement& pattern) {
    for (const Value& name : one_or_many(names)) {
      if (const auto path = path_of(name)) add_requirements_file(tree_, *path, pattern, manifest_);
    }
  }

  void add_readme(const Value& names) {
    for (const Value& name : one_or_many(names)) {
      if (const auto path = path_of(name)) manifest_.readmes.push_back(*path);
    }
  }

  void add_crate(const Value& cargo_manifest) {
    if (const auto path = path_of(cargo_manifest)) {
      manifest_.requirements.push_back(
          {"", Purpose::build, manifest_.path, cargo_manifest.place, std::string(parent_directory(*path))});
    }
  }

  void read_uv() {
    const Value& uv = tool_["uv"];
    add_list(uv["dev-dependencies"], {"", Purpose::test});
    for (const Value& item : uv["override-dependencies"].items) {
      Manifest overridden{manifest_.ecosystem, manifest_.directory};
      add_python_requirement(document_.file(), item.place, item.text, {""}, overridden);
      for (const Requirement& target : overridden.requirements) {
        if (target.path) manifest_.redirects.emplace(target.name, target);
      }
    }
    for (const Value& entry : document_.table(uv["sources"])) {
      const std::string name = normalize_python_name(entry.key);
      for (const Value& source : one_or_many(entry)) {
        if (const auto path = path_of(source["path"])) {
          manifest_.redirects.emplace(name, Requirement{name, Purpose::build, manifest_.path, entry.key_place, path});
        }
        if (!source["workspace"].is_true()) continue;
        for (Requirement& requirement : manifest_.requirements) requirement.in_workspace |= requirement.name == name;
      }
    }
    if (const Value* table = uv.find("workspace")) {
      Workspace& workspace = manifest_.workspace.emplace();
      document_.read_members((*table)["members"], manifest_.directory, workspace);
      document_.read_exclusions((*table)["exclude"], manifest_.directory, workspace);
    }
  }

  void add_poetry_table(const Value& table, Purpose purpose) {
    for (const Value& entry : document_.table(table)) {
      if (entry.key == "python") continue;
      for (const Value& source : one_or_many(entry)) {
        Requirement requirement{normalize_python_name(entry.key), purpose, manifest_.path, entry.key_place,
                                path_of(source["path"])};
        for (const Value& extra : document_.list(source["extras"])) {
          requirement.extras.push_back(normalize_python_name(extra.text));
        }
        manifest_.requirements.push_back(std::move(requirement));
      }
    }
  }

  void read_poetry() {
    const Value& poetry = tool_["poetry"];
    add_poetry_table(poetry["dependencies"], Purpose::runtime);
    add_poetry_table(poetry["dev-dependencies"], Purpose::test);
    for (const Value& group : document_.table(poetry["group"])) {
      add_poetry_table(group["dependencies"], group.key == "main" ? Purpose::runtime : Purpose::test);
    }
    add_readme(poetry["readme"]);
  }

  void read_other_tools() {
    for (const Value& group : document_.table(tool_["pdm"]["dev-dependencies"])) add_list(group, {"", Purpose::test});
    for (const Value& environment : document_.table(tool_["hatch"]["envs"])) {
      for (const std::string_view key : {"dependencies", "extra-dependencies"}) {
        for (const Value& item : document_.list(environment[key])) {
          // Hatch expands {env:NAME} and the like, which may stand for the whole requirement.
          if (!item.text.starts_with('{') || item.text.starts_with("{root")) {
            add_python_requirement(document_.file(), item.place, document_.text(item), {"", Purpose::test}, manifest_);
          }
        }
      }
    }
    for (const Value& hook : tool_["hatch"]["build"]["hooks"].items)
      add_list(hook["dependencies"], {"", Purpose::build});
    for (const Value& target : tool_["hatch"]["build"]["targets"].items) {
      add_list(target["dependencies"], {"", Purpose::build});
      for (const Value& hook : target["hooks"].items) add_list(hook["dependencies"], {"", Purpose::build});
    }
    add_list(tool_["rye"]["dev-dependencies"], {"", Purpose::test});
    add_list(tool_["flit"]["metadata"]["requires"], {"", Purpose::runtime});
    for (const Value& extra : tool_["flit"]["metadata"]["requires-extra"].items)
      add_list(extra, listed_by_extra(extra.key));
    add_poetry_table(tool_["pixi"]["pypi-dependencies"], Purpose::test);
    for (const Value& feature : tool_["pixi"]["feature"].items)
      add_poetry_table(feature["pypi-dependencies"], Purpose::test);
    add_crate(tool_["maturin"]["manifest-path"]);
    for (const Value& module : document_.list(tool_["setuptools-rust"]["ext-modules"])) add_crate(module["path"]);
  }

  void read_dynamic(const Value& fields) {
    const Value& setuptools = tool_["setuptools"]["dynamic"];
    add_files(setuptools["dependencies"]["file"], {"", Purpose::runtime});
    for (const Value& extra : document_.table(setuptools["optional-dependencies"])) {
      add_files(extra["file"], listed_by_extra(extra.key));
    }
    add_readme(setuptools["readme"]["file"]);
    // A hook of Hatch is a program. These two only copy what their settings list.
    const Value& hooks = tool_["hatch"]["metadata"]["hooks"];
    const Value& templates = hooks["uv-dynamic-versioning"];
    add_list(templates["dependencies"], {"", Purpose::runtime});
    for (const Value& extra : templates["optional-dependencies"].items) add_list(extra, listed_by_extra(extra.key));
    const Value& lists = hooks["requirements_txt"];
    add_files(lists["files"], {"", Purpose::runtime});
    for (const Value& extra : lists["optional-dependencies"].items) add_files(extra, listed_by_extra(extra.key));

    const bool given_elsewhere = !tool_["poetry"].is_null() || has_setuptools_files();
    for (const Value& field : document_.list(fields)) {
      if (!field.text.ends_with("dependencies") || given_elsewhere || !setuptools[field.text].is_null()) continue;
      const bool is_listed =
          !templates[field.text].is_null() || !lists[field.text == "dependencies" ? "files" : field.text].is_null();
      if (is_listed && hooks["custom"].is_null()) continue;
      note_unknown_requirements(
          manifest_, Purpose::runtime,
          problem_at(document_.file(), field.place,
                     concat(in_quotes(field.text), " comes from a build plug-in, and was not read")));
    }
  }

  // The build tools have many settings that take paths, so any key or string of theirs that leads out counts.
  void read_outside_paths() {
    for (const Value* settings :
         {&tool_["poetry"]["packages"], &tool_["poetry"]["include"], &tool_["hatch"]["build"],
          &tool_["hatch"]["version"], &tool_["setuptools"], &tool_["pdm"]["build"], &tool_["pdm"]["version"],
          &tool_["flit"], &tool_["maturin"], &tool_["scikit-build"], &tool_["uv"]["build-backend"]}) {
      add_outside_paths(*settings, Purpose::build);
    }
    add_outside_paths(tool_["pytest"], Purpose::test);
  }

  void add_outside_paths(const Value& value, Purpose purpose) {
    if (value.key == "readme" || value.key == "manifest-path" || value.key.find("exclude") != std::string::npos) return;
    for (const Value& item : value.items) add_outside_paths(item, purpose);
    for (const std::string* text : {&value.key, &value.text}) {
      if (!is_relative_path(*text)) continue;
      add_outside_path(manifest_, manifest_.directory, *text,
                       {.name = "",
                        .purpose = purpose,
                        .file = manifest_.path,
                        .place = value.place,
                        .form = Requirement::Form::files});
    }
  }

  const Tree& tree_;
  Manifest& manifest_;
  Document document_;
  const Value& tool_;
};

bool runs_doctests_in_prose(const Tree& tree, std::string_view directory) {
  constexpr std::array<std::string_view, 4> settings = {"pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"};
  return std::ranges::any_of(settings, [&](std::string_view name) {
    const std::string path = join_path(directory, name);
    return tree.has(path) && tree.read(path).text.find("--doctest-glob") != std::string::npos;
  });
}

void add_requirements_beside(const Tree& tree, Manifest& manifest) {
  static const Glob lists("{{,test/,tests/}*requirements*,requirements/*}.{txt,in}");
  static const Glob for_running("requirements{,/base,/main,/prod,/production,/runtime}.{txt,in}");
  for (const auto& [path, mode, id] : tree.below(manifest.directory)) {
    if (!path.ends_with(".txt") && !path.ends_with(".in")) continue;
    const std::string_view below = path_below(path, manifest.directory);
    if (!lists.matches(below)) continue;
    const Purpose purpose = for_running.matches(below) ? Purpose::runtime : Purpose::test;
    try {
      add_requirements_file(tree, path, {"", purpose}, manifest);
    } catch (const Error& error) {
      // Under other names, the file may be no input of pip at all.
      if (below.starts_with("requirements") && below.ends_with(".txt") && below == file_name(below)) throw;
      note_unknown_requirements(manifest, purpose, error.problems().front());
    }
  }
}

}  // namespace

bool is_python_service(const Tree& tree, std::string_view path) {
  if (file_name(path) != "requirements.txt" || !tree.has(path)) return false;
  static const Glob beside_code(beside_python_code);
  static const Glob code("{*.py,*/__init__.py,{app,src}/**/*.py}");
  static const Glob code_at_top("{{app,main,manage,wsgi}.py,{app,src}/**/*.py}");  // Others there are often tools.
  const std::string_view directory = parent_directory(path);
  return !beside_code.matches(join_path(file_name(directory), "any")) &&
         std::ranges::any_of(tree.below(directory), [&](const ListedFile& file) {
           return (directory.empty() ? code_at_top : code).matches(path_below(file.path, directory));
         });
}

void read_python(const Tree& tree, Manifest& manifest) {
  choose_main_file(tree, {"pyproject.toml", "setup.py", "setup.cfg"}, manifest);
  if (file_name(manifest.path) == "pyproject.toml") {
    manifest.is_package = true;
    Pyproject(tree, manifest).read();
  }
  if (const std::string path = join_path(manifest.directory, "setup.cfg"); tree.has(path)) {
    read_setup_cfg(tree, tree.read(path), manifest);
  }
  if (const std::string path = join_path(manifest.directory, "setup.py"); tree.has(path)) {
    read_setup_py(tree.read(path), manifest);
  }
  manifest.tests_prose = runs_doctests_in_prose(tree, manifest.directory) ||
                         std::ranges::any_of(manifest.requirements, [](const Requirement& requirement) {
                           return std::ranges::count(prose_testers, requirement.name) != 0;
                         });
  if (!manifest.workspace && is_python_service(tree, join_path(manifest.directory, "requirements.txt")))
    manifest.is_package = true;
  if (!manifest.is_package && manifest.only_with_code.empty()) return;
  if (!manifest.name.empty()) manifest.code.push_back(escape_glob(replace_all(manifest.name, "-", "_")) + "/");
  add_requirements_beside(tree, manifest);
}

}  // namespace ciplan::ecosystems
