#include <algorithm>
#include <cctype>

#include "ecosystems/commands.h"
#include "support/graph.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {

CommandContext::CommandContext(const SourceTree& tree, const Survey& survey) : tree_(tree), survey_(survey) {
  std::vector<Graph::Edge> edges;
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    for (const LocalDependency& dependency : survey.projects[index].dependencies) {
      for (const size_t target : dependency.projects)
        edges.push_back({static_cast<uint32_t>(index), static_cast<uint32_t>(target)});
    }
  }
  order_ = find_components(Graph(survey.projects.size(), edges)).order;
}

bool CommandContext::root_has(size_t index, std::string_view name) const {
  return tree_.has(join_path(root_of(index).directory, name));
}

std::string CommandContext::path_to(size_t from, std::string_view path) const {
  std::vector<std::string> parts;
  std::string_view common = manifest(from).directory;
  for (; !is_within(path, common); common = parent_directory(common)) parts.emplace_back("..");
  if (parts.empty()) parts.emplace_back(".");
  return shell_word(join_path(join(parts, "/"), path_below(path, common)));
}

std::vector<size_t> CommandContext::dependencies(size_t index, Purpose least) const {
  std::set<size_t> found = {index};
  for (std::vector<size_t> waiting = {index}; !waiting.empty();) {
    const size_t next = waiting.back();
    waiting.pop_back();
    for (const LocalDependency& dependency : survey_.projects[next].dependencies) {
      if (dependency.requirement.purpose < (next == index ? least : Purpose::runtime)) continue;
      if (dependency.requirement.certainty != Certainty::certain) continue;
      for (const size_t target : dependency.projects) {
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

std::string shell_word(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 ||
           std::string_view("./_-@").find(byte) != std::string_view::npos;
  });
  return plain ? std::string(text) : concat('\'', replace_all(text, "'", "'\\''"), '\'');
}

}  // namespace ciplan::ecosystems
