// From what a file names to the package or the files that are meant. Private to this folder.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "discover/survey.h"
#include "support/text.h"

namespace ciplan::discover {

// The file that names something.
struct Origin {
  const std::string& file;
  std::string_view root;  // Of the package that holds it, or of the workspace.
  size_t project;         // In whose workspace names are looked up.
  bool is_test = false;
  bool is_own = true;  // The targets are for the package at `root`, so its plain source need not be among them.
};

class Resolver {
 public:
  // The projects must outlive it.
  Resolver(const Tree& tree, const std::vector<Project>& projects);

  [[nodiscard]] const ProjectIndex& index() const { return index_; }

  // As `read_sources` gives them. A name that leads nowhere in the repository gives nothing, nor does an import
  // that one of the package's own files has just had. The references must outlive this.
  std::vector<LocalDependency> resolve(const Origin& origin, const ecosystems::References& references);

 private:
  // A reference that is being resolved, and where its results go.
  struct Lookup {
    const Origin& origin;
    const ecosystems::Reference& reference;
    std::vector<LocalDependency>& targets;
  };

  template <class Item>
  using ByName = std::unordered_map<std::string, Item, TextHash, std::equal_to<>>;

  // What the members of one workspace can load or run without declaring it.
  struct Scope {
    ByName<std::set<std::string>> importable;  // Paths.
    ByName<std::string> programs;              // Directories.
    std::set<std::string_view> of_root;        // The directories of the packages that the root depends on.
  };

  static void add(const Lookup& lookup, std::string path, Requirement::Form form, std::string glob = {});
  void add_import(const Lookup& lookup, const Scope& scope, std::string_view name);
  static void add_word(const Lookup& lookup, const Scope& scope);
  void add_code(const Lookup& lookup, const std::string& written);
  void add_path(const Lookup& lookup);
  bool add_if_listed(const Lookup& lookup, const std::string& path);
  void add_absent(const Lookup& lookup, const std::string& path);
  void add_glob(const Lookup& lookup, std::string_view start);

  bool is_repeat(const Origin& origin, const ecosystems::Reference& reference);
  [[nodiscard]] std::optional<std::string> find_code(const std::string& path) const;
  [[nodiscard]] bool is_plain_own(const Lookup& lookup, const std::string& path, bool is_folder) const;
  [[nodiscard]] bool reaches_packages(std::string_view folder) const;

  const Tree& tree_;
  const std::vector<Project>& projects_;
  ProjectIndex index_;
  std::map<size_t, Scope> scopes_;  // By the root of the workspace.

  // What the files of one package have named so far, to be looked up once. Paths are those of one folder.
  std::optional<size_t> project_;
  std::string folder_;
  std::array<std::unordered_set<std::string_view>, 2> names_;  // By whether a test has it.
  std::array<std::unordered_set<std::string_view>, 2> imported_paths_;
};

}  // namespace ciplan::discover
