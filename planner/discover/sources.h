// What the files of each package name, and its manifest does not declare.
#pragma once

#include <vector>

#include "discover/survey.h"

namespace ciplan::discover {

struct SearchedFile {
  const ListedFile* file;
  size_t project;
  bool is_test;
  bool has_text;  // Otherwise it is a link, perhaps to a folder of code.
};

// Whether such a file is searched in turn when a package uses it.
bool holds_code(std::string_view path);

// The files of each package that are searched. Fixtures, vendored code and prose that no site is built from are not.
std::vector<SearchedFile> files_to_search(const Tree& tree, const std::vector<Project>& projects);

// By project. Each has a path and no projects yet: for the form `package`, that is the other's directory. The projects'
// declared dependencies must have been linked. A file that the repository cannot give is added to `unread`.
std::vector<std::vector<LocalDependency>> read_sources(const Tree& tree, const std::vector<SearchedFile>& files,
                                                       Survey& survey);

}  // namespace ciplan::discover
