// Where the disk has no symlinks, git writes each as a plain file that holds the link's text. A reader of the work tree
// must then follow them itself, or it would take that text for the file.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"

namespace ciplan::git {

class LinkSource;

// Any number of threads may use it. The repository must outlive it.
class LinksAsFiles {
 public:
  // There are none without a repository, or where links are links.
  explicit LinksAsFiles(const Repository* repository);
  LinksAsFiles(const LinksAsFiles&) = delete;
  LinksAsFiles& operator=(const LinksAsFiles&) = delete;
  ~LinksAsFiles();

  [[nodiscard]] bool has(std::string_view path) const { return links_.contains(path); }

  // Each such link on the way, then the path that the system can open. Empty if they lead to no file of the work tree.
  [[nodiscard]] std::vector<std::string> follow(const std::string& path) const;

 private:
  const Repository* repository_;
  std::set<std::string, std::less<>> links_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<LinkSource> work_tree_;  // Scanned when a link is first met.
};

}  // namespace ciplan::git
