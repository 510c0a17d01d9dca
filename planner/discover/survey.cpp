#include "discover/survey.h"

#include <algorithm>
#include <iterator>

#include "discover/known_files.h"
#include "discover/link.h"
#include "discover/projects.h"
#include "ecosystems/closures.h"
#include "ecosystems/search.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

// Parses on all cores what the linking will ask the tree for. Lockfiles come first, since each takes long.
void read_ahead(const Tree& tree, const std::vector<Project>& projects, const std::vector<SearchedFile>& files) {
  std::vector<std::string> lockfiles;
  for (const Project& project : projects) {
    if (project.manifest.workspace || project.manifest.directory.empty())
      std::ranges::move(lockfiles_beside(tree, project.manifest), std::back_inserter(lockfiles));
  }
  for_each_in_parallel(lockfiles.size() + files.size(), [&](size_t at) {
    try {
      if (at < lockfiles.size()) {
        tree.parsed(lockfiles[at], ecosystems::Closures::read);
      } else if (files[at - lockfiles.size()].has_text) {
        tree.parsed(*files[at - lockfiles.size()].file, ecosystems::search_file);
      }
    } catch (const Error&) {
      return;  // The tree keeps it for whoever needs the file.
    }
  });
}

// What a manifest would have led to is not known while a partial clone lacks it. So that one fetch brings it all, the
// tree is asked for every file that might be wanted.
void ask_for_all_text(const Tree& tree) {
  for (const ListedFile& file : tree.files()) {
    const bool may_be_read = holds_code(file.path) || ecosystems::is_read_with_manifest(file_name(file.path));
    if (!may_be_read || std::ranges::any_of(split(parent_directory(file.path), '/'), holds_no_own_code)) continue;
    try {
      tree.parsed(file, ecosystems::search_file);
    } catch (const Error&) {
      continue;  // It is among the tree's failures.
    }
  }
}

}  // namespace

Survey survey_repository(const Tree& tree, const SurveyOptions& options) {
  Survey survey = find_projects(tree, options);
  const auto has_errors = [](const Project& project) { return !project.manifest.errors.empty(); };
  if (std::ranges::any_of(survey.projects, has_errors) && !tree.failures().empty()) ask_for_all_text(tree);
  const std::vector<SearchedFile> files = files_to_search(tree, survey.projects);
  read_ahead(tree, survey.projects, files);
  link_projects(tree, files, survey);
  std::ranges::sort(survey.unread);
  survey.unread.erase(std::ranges::unique(survey.unread).begin(), survey.unread.end());
  return survey;
}

std::optional<std::string> find_listed(const Tree& tree, std::string_view path) {
  if (!path.empty() && tree.has_folder(path)) return std::string(path);
  for (; !path.empty() && !tree.has_folder(path); path = parent_directory(path)) {
    if (tree.has(path)) return std::string(path);
  }
  return std::nullopt;
}

std::vector<size_t> packages_sharing(const Survey& survey, size_t root) {
  const Manifest& manifest = survey.projects[root].manifest;
  std::vector<size_t> packages;
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    const Project& project = survey.projects[index];
    const bool lies_below =
        project.manifest.ecosystem == manifest.ecosystem && is_within(project.manifest.directory, manifest.directory);
    if (project.is_package && (lies_below || project.workspace == root || project.installer == root))
      packages.push_back(index);
  }
  return packages;
}

ProjectIndex::ProjectIndex(const std::vector<Project>& projects) : projects_(projects) {
  for (size_t index = 0; index < projects.size(); ++index) {
    by_directory_[projects[index].manifest.directory].push_back(index);
    if (projects[index].is_package) roots_.insert(projects[index].manifest.directory);
  }
}

std::vector<size_t> ProjectIndex::at(std::string_view directory, const Ecosystem* ecosystem) const {
  const auto found = by_directory_.find(directory);
  if (found == by_directory_.end()) return {};
  for (const size_t index : found->second) {
    if (projects_[index].manifest.ecosystem == ecosystem) return {index};
  }
  return found->second;
}

std::vector<size_t> ProjectIndex::packages_within(std::string_view directory) const {
  std::vector<size_t> packages;
  for (auto at = by_directory_.lower_bound(directory); at != by_directory_.end() && at->first.starts_with(directory);
       ++at) {
    if (!is_within(at->first, directory)) continue;
    std::ranges::copy_if(at->second, std::back_inserter(packages),
                         [&](size_t index) { return projects_[index].is_package; });
  }
  return packages;
}

bool ProjectIndex::has_package_at(std::string_view directory) const { return roots_.contains(directory); }

std::optional<std::string_view> ProjectIndex::root_holding(std::string_view path) const {
  for (;; path = parent_directory(path)) {
    if (const auto root = roots_.find(path); root != roots_.end()) return *root;
    if (path.empty()) return std::nullopt;
  }
}

std::vector<size_t> ProjectIndex::holding(std::string_view path) const {
  const std::optional<std::string_view> root = root_holding(path);
  std::vector<size_t> packages = root ? by_directory_.at(*root) : std::vector<size_t>();
  std::erase_if(packages, [&](size_t index) { return !projects_[index].is_package; });
  return packages;
}

}  // namespace ciplan::discover
