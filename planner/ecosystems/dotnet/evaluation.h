// A project with all that it imports. Conditions are not worked out, so a property may have several values.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/dotnet/build_file.h"
#include "ecosystems/manifest.h"
#include "support/tree.h"

namespace ciplan::ecosystems::dotnet {

// Of any language. A shared project is none, since only its items are built.
bool is_project_file(std::string_view path);

// Finds projects and the files that they import, in any case of letters, as Windows would.
class BuildFileIndex {
 public:
  explicit BuildFileIndex(const Tree& tree);

  // All that a path may mean which starts in the directory, and which may have wildcards.
  [[nodiscard]] std::vector<std::string> find(std::string_view directory, std::string_view written) const;

 private:
  std::multimap<std::string, std::string_view, std::less<>> by_path_;  // The keys are in lower case.
  std::multimap<std::string, std::string_view, std::less<>> by_name_;
  const Tree& tree_;
};

class Evaluation {
 public:
  using Values = std::vector<std::string>;

  struct File {
    std::string path;
    std::shared_ptr<const BuildFile> contents;  // Null if it cannot be read.
  };

  Evaluation(const Tree& tree, const BuildFileIndex& index, std::string project);

  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  [[nodiscard]] const std::vector<Error>& errors() const { return errors_; }

  // All that a text of that file may stand for. What is not known is `*`.
  [[nodiscard]] Values expand(std::string_view text, std::string_view file, size_t depth = 0) const;

  // Empty if no file sets it.
  [[nodiscard]] Values values_of(std::string_view property) const;

  // Nothing unless a file sets it without a condition, to a value with no unknown part.
  [[nodiscard]] std::optional<StatedVersion> stated(std::string_view property) const;

 private:
  struct Property {
    Values values;
    std::optional<StatedVersion> stated;
  };

  void import(const std::string& path, size_t depth);
  void import_nearest(std::string_view name);
  void set(const Statement& statement, const std::string& file);
  [[nodiscard]] Values look_up(std::string_view expression, std::string_view file, size_t depth) const;
  [[nodiscard]] std::string call(std::string_view expression, std::string_view file, size_t depth) const;

  const Tree& tree_;
  const BuildFileIndex& index_;
  std::string project_;
  std::vector<File> files_;
  std::vector<Error> errors_;
  std::map<std::string, Property, std::less<>> properties_;
};

}  // namespace ciplan::ecosystems::dotnet
