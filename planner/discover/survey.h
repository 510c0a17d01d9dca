// The first half of discovery: the projects of a repository, and what each needs of the others and of its files. A
// project is one ecosystem's manifest in one directory, and is named by its index in `Survey::projects`. The projects
// of a directory later become one package.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ecosystems/ecosystem.h"

namespace ciplan::discover {

using ecosystems::Certainty;
using ecosystems::Ecosystem;
using ecosystems::Manifest;
using ecosystems::Purpose;
using ecosystems::Requirement;

// Each is a pair of packages, so they grow with the square.
constexpr size_t max_guessed_edges = 250'000;

// A requirement that something in the repository meets.
struct LocalDependency {
  Requirement requirement;
  // Several if they share the name, or if any may be meant. With none, it is on the files at the requirement's path.
  std::vector<size_t> projects = {};
  std::string glob = {};   // If set, only on those of the files that match it.
  bool is_shared = false;  // It comes from the scripts or settings of the workspace's root.
};

// One directory's manifest for one ecosystem, in its place among the others.
struct Project {
  Manifest manifest;
  bool is_package = false;
  std::optional<size_t> workspace = {};  // The root of the nearest workspace that it belongs to, which may be itself.
  size_t installer = 0;    // The project whose lockfile lists it. Without a lockfile: its workspace, or itself.
  bool is_locked = false;  // Its installer has a lockfile.
  std::optional<size_t> part_of = {};  // The project that it was split from, as a Go package is from its module.
  bool is_fallback = false;            // It is a package because no other has its root.
  std::vector<LocalDependency> dependencies = {};
  std::set<size_t> imported = {};  // The projects that its shipped code imports by name.
};

struct Survey {
  std::vector<Project> projects = {};
  std::vector<std::string> passed_over = {};  // Manifests of fixtures, examples and vendored code.
  std::vector<std::string> unread = {};       // Sources and lockfiles that the repository could not give. Sorted.
  bool has_too_many_guesses = false;          // Some of the guessed edges are then missing.
};

struct SurveyOptions {
  std::vector<std::string> roots = {};  // Each is a package, with a manifest or without, whatever its name.
  std::optional<GlobList> where = {};   // Of manifests or their folders. Unset is everywhere.
  std::set<std::string> names = {};     // A project of such a name is not split, nor is one at one of the roots.
};

// A manifest that cannot be read is still a project, with `errors`. An edge that cannot be known is never left out: it
// is there with a lower `certainty`.
Survey survey_repository(const Tree& tree, const SurveyOptions& options = {});

// Whether it stands for one of the options' roots, which has no manifest of a package.
inline bool is_only_a_root(const Manifest& manifest) { return manifest.ecosystem->is_opaque && manifest.tool.empty(); }

// The packages that the files of a workspace can reach: its members, and those of its ecosystem that lie below it.
std::vector<size_t> packages_sharing(const Survey& survey, size_t root);

// The path if it is a file or a folder, or else the submodule or link that it leads into.
std::optional<std::string> find_listed(const Tree& tree, std::string_view path);

// Finds projects by directory. The projects must outlive it.
class ProjectIndex {
 public:
  explicit ProjectIndex(const std::vector<Project>& projects);

  // For a project that has become a package since.
  void note_package(size_t project) { roots_.insert(projects_[project].manifest.directory); }

  // The ecosystem's own project in that directory, or else any other's.
  [[nodiscard]] std::vector<size_t> at(std::string_view directory, const Ecosystem* ecosystem) const;

  [[nodiscard]] bool has_package_at(std::string_view directory) const;
  [[nodiscard]] std::vector<size_t> packages_within(std::string_view directory) const;

  // The packages of the deepest directory that has any and holds the path.
  [[nodiscard]] std::vector<size_t> holding(std::string_view path) const;

  // That directory.
  [[nodiscard]] std::optional<std::string_view> root_holding(std::string_view path) const;

 private:
  const std::vector<Project>& projects_;
  std::map<std::string_view, std::vector<size_t>> by_directory_;
  std::unordered_set<std::string_view> roots_;  // Of packages. Most lookups are of these.
};

}  // namespace ciplan::discover
