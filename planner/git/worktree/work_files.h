// The files that `git add --all` would leave in the index, which is only read. Private to this folder.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "git/objects/handles.h"
#include "git/repository.h"

namespace ciplan::git {

struct WorkFile {
  FileMode mode = FileMode::file;
  ObjectId id = {};        // In the index, if it is there.
  bool is_edited = false;  // What is on disk may not have that id.
};

using WorkFiles = std::map<std::string, WorkFile, std::less<>>;

using OwnedIndex = Owned<git_index, git_index_free>;

// The repository's own, unless a file is named.
OwnedIndex open_index(const Repository::Handles& handles, const std::optional<std::string>& file = {});

// Bad input in a bare repository.
WorkFiles read_work_files(const Repository& repository);

// The id that adding the file would give it. Nothing if that cannot be told, as for an edited submodule.
std::optional<ObjectId> current_id(const Repository& repository, const std::string& path, const WorkFile& file);

// Whether git writes each symlink as a plain file that holds the link's text, as it does by default on Windows.
bool has_links_as_files(const Repository& repository);

// The text of a symlink, in either form. Nothing if it is not on disk, as outside a sparse checkout.
std::optional<std::string> read_link_on_disk(const Repository& repository, std::string_view path);

}  // namespace ciplan::git
