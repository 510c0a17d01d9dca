// Which package manager a JavaScript workspace uses, and which versions of it and of Node.js.
#include <algorithm>

#include "ecosystems/document.h"
#include "ecosystems/lookup.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// The rest of the first line that starts with the key, without quotes. Parsing a lockfile would cost far more.
std::string_view value_near_top(const SourceFile& file, std::string_view key) {
  for (const std::string_view line : split(std::string_view(file.text).substr(0, 4096), '\n')) {
    if (!line.starts_with(key)) continue;
    const std::string_view value = trim(line.substr(key.size()));
    return value.starts_with('\'') || value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

// pnpm 9 and 10 write the same lockfile. Only 10 takes settings from the workspace's file, and only 9 runs the
// dependencies' build scripts unasked.
bool has_settings_of_pnpm_10(const CommandContext& context, const Value& package) {
  if (!package["pnpm"]["onlyBuiltDependencies"].is_null()) return true;
  if (!context.root_has("pnpm-workspace.yaml")) return false;
  const Document settings(context.tree, context.path_in_root("pnpm-workspace.yaml"));
  return std::ranges::any_of(settings.top().items, [](const Value& setting) {
    return setting.key != "packages" && !setting.key.starts_with("catalog");
  });
}

std::string pnpm_for_lockfile(const CommandContext& context, const Value& package) {
  if (!context.root_has("pnpm-lock.yaml")) return "10";
  const std::string_view format =
      value_near_top(context.tree.read(context.path_in_root("pnpm-lock.yaml")), "lockfileVersion:");
  if (format.starts_with("5.")) return format == "5.4" ? "7" : "6";
  if (format.starts_with("6.")) return "8";
  if (!format.starts_with("9.")) return "latest";
  return has_settings_of_pnpm_10(context, package) ? "10" : "9";
}

std::string yarn_for_lockfile(const CommandContext& context) {
  if (!context.root_has("yarn.lock")) return "4";
  const SourceFile& lockfile = context.tree.read(context.path_in_root("yarn.lock"));
  const std::string_view format = value_near_top(lockfile, "  version:");
  if (format.empty()) return "1";
  if (format == "4") return "2";
  return format == "5" || format == "6" ? "3" : "4";
}

std::string node_version(const CommandContext& context) {
  for (const std::string& path : find_all_above(context.tree, context.root().directory, {".nvmrc", ".node-version"})) {
    if (!context.tree.has(path)) continue;
    const std::string_view version = trim(context.tree.read(path).line(1));
    if (!version.empty() && !version.starts_with('#')) return std::string(version);
  }
  return "lts/*";
}

}  // namespace

NodeManager node_manager(const CommandContext& context) {
  static const Value no_package;
  std::optional<Document> document;
  if (file_name(context.root().path).starts_with("package.")) document.emplace(context.tree, context.root().path);
  const Value& package = document ? document->top() : no_package;

  const std::string_view pinned = package["packageManager"].text;
  for (const std::string name : {"npm", "pnpm", "yarn", "bun"}) {
    if (pinned.starts_with(name + '@'))
      return {name, std::string(pinned.substr(0, pinned.find('+')).substr(name.size() + 1))};
  }
  if (context.root_has("pnpm-lock.yaml") || context.root_has("pnpm-workspace.yaml"))
    return {"pnpm", pnpm_for_lockfile(context, package)};
  if (context.root_has("bun.lock") || context.root_has("bun.lockb")) return {"bun", "latest"};
  if (context.root_has("yarn.lock") || context.root_has(".yarnrc.yml")) return {"yarn", yarn_for_lockfile(context)};
  return {"npm", ""};
}

Tools npm_tools(const CommandContext& context) {
  Tools tools = {{"node", node_version(context)}};
  const NodeManager manager = node_manager(context);
  if (manager.name != "npm") tools[manager.name] = manager.version;
  return tools;
}

Command npm_install(const CommandContext& context, const NodeManager& manager) {
  Command command = {context.root().directory, {manager.name, "install"}};
  const auto add_option = [&](bool is_locked, const char* frozen, const char* without_lockfile) {
    command.words.emplace_back(is_locked ? frozen : without_lockfile);
  };
  if (manager.name == "pnpm") {
    add_option(context.root_has("pnpm-lock.yaml"), "--frozen-lockfile", "--no-lockfile");
    if (!context.root_has("pnpm-workspace.yaml")) command.words.emplace_back("--ignore-workspace");
  } else if (manager.name == "bun") {
    add_option(context.root_has("bun.lock") || context.root_has("bun.lockb"), "--frozen-lockfile", "--no-save");
  } else if (manager.name == "yarn" && (manager.version == "1" || manager.version.starts_with("1."))) {
    add_option(context.root_has("yarn.lock"), "--frozen-lockfile", "--no-lockfile");
  } else if (manager.name == "yarn") {
    add_option(context.root_has("yarn.lock"), "--immutable", "--no-immutable");
  } else if (context.root_has("package-lock.json") || context.root_has("npm-shrinkwrap.json")) {
    command.words.back() = "ci";
  } else {
    command.words.emplace_back("--no-package-lock");
  }
  return command;
}

}  // namespace ciplan::ecosystems
