#include "discover/workflows.h"

#include <algorithm>
#include <utility>

#include "formats/yaml.h"
#include "support/glob.h"
#include "support/paths.h"

namespace ciplan::discover {
namespace {

// A workflow, or an action of the repository. Its text is searched, not parsed: a false match only runs more.
struct CiFile {
  std::string path;
  std::string_view text;
  bool is_workflow;
  bool matters = false;

  [[nodiscard]] bool holds(std::string_view word) const { return text.find(word) != std::string::npos; }
  [[nodiscard]] bool calls(const CiFile& other) const {
    return holds(other.is_workflow ? std::string_view(other.path) : parent_directory(other.path));
  }
};

std::vector<CiFile> read_ci_files(const Tree& tree) {
  static const Glob workflow(".github/workflows/*.{yml,yaml}");
  static const Glob action(".github/**/action.{yml,yaml}");
  std::vector<CiFile> files;
  for (const auto& [path, mode, id] : tree.below(".github")) {
    if (!workflow.matches(path) && !action.matches(path)) continue;
    try {
      files.push_back({path, tree.read(path).text, workflow.matches(path)});
    } catch (const Error&) {
      continue;
    }
  }
  return files;
}

void spread_along_calls(std::vector<CiFile>& files, bool to_callers) {
  std::vector<const CiFile*> waiting;
  for (const CiFile& file : files) {
    if (file.matters) waiting.push_back(&file);
  }
  for (size_t next = 0; next < waiting.size(); ++next) {
    for (CiFile& file : files) {
      if (file.matters || !(to_callers ? file.calls(*waiting[next]) : waiting[next]->calls(file))) continue;
      file.matters = true;
      waiting.push_back(&file);
    }
  }
}

// The same words may name an input or stand in a script, so only those under `on` count. True if that is unclear.
bool runs_on_pull_requests(const SourceFile& file) {
  if (file.text.find("pull_request") == std::string::npos && file.text.find("merge_group") == std::string::npos)
    return false;
  try {
    const Value head = parse_yaml({file.name, file.text.substr(0, file.text.find("\njobs:"))});
    const Value& on = head["on"];
    const auto is_request = [](std::string_view event) { return event == "pull_request" || event == "merge_group"; };
    return on.is_null() || is_request(on.text) || std::ranges::any_of(on.items, [&](const Value& event) {
             return is_request(on.is_list() ? event.text : event.key);
           });
  } catch (const Error&) {
    return true;
  }
}

// Bots read their settings from the top of .github. So may a planned job, but then some file there names them.
std::vector<std::string> find_unrelated_settings(const Tree& tree, const std::vector<CiFile>& files) {
  static const Glob settings(".github/*.{json,json5,toml,yaml,yml}");
  static const Glob script(".github/**/*.{bash,cjs,js,mjs,ps1,py,sh,ts}");
  std::vector<std::string> unrelated;
  for (const ListedFile& file : tree.below(".github")) {
    if (settings.matches(file.path)) unrelated.push_back(file.path);
  }
  const auto drop_named_in = [&](std::string_view text) {
    const auto holds = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
    if (holds(".github/$") || holds(".github/*")) unrelated.clear();
    std::erase_if(unrelated, [&](const std::string& path) { return holds(file_name(path)); });
  };
  for (const CiFile& file : files) {
    if (file.matters || !file.is_workflow) drop_named_in(file.text);
  }
  try {
    for (const auto& [path, mode, id] : tree.below(".github")) {
      if (!unrelated.empty() && script.matches(path)) drop_named_in(tree.read(path).text);
    }
  } catch (const Error&) {
    return {};
  }
  return unrelated;
}

}  // namespace

Workflows classify_workflows(const Tree& tree) {
  std::vector<CiFile> files = read_ci_files(tree);
  const auto mark = [&](const auto& test) {
    for (CiFile& file : files) file.matters = test(file);
    return std::ranges::any_of(files, &CiFile::matters);
  };
  const bool is_adopted = mark([](const CiFile& file) { return file.holds("ciplan"); });
  const auto may_come_to = [&](const CiFile& file) {
    return file.is_workflow && *tree.parsed(file.path, runs_on_pull_requests);
  };
  if (!is_adopted && !mark(may_come_to)) return {};
  spread_along_calls(files, true);
  spread_along_calls(files, false);
  Workflows workflows = {.unrelated_settings = find_unrelated_settings(tree, files)};
  for (CiFile& file : files) {
    if (!file.is_workflow || (file.matters && !is_adopted)) continue;
    (file.matters ? workflows.planning : workflows.unrelated).push_back(std::move(file.path));
  }
  return workflows;
}

}  // namespace ciplan::discover
