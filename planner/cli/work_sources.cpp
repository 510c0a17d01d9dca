#include "cli/work_sources.h"

#include <filesystem>

#include "git/links/symlinks.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

constexpr size_t max_source_bytes = size_t{64} << 20U;

std::string read_work_source(const git::Repository& repository, const std::string& path) {
  const std::string on_disk = join_path(repository.work_tree(), path);
  std::error_code failed;
  // A link may lead to a pipe or a device, which would never end.
  if (std::filesystem::is_regular_file(on_disk, failed)) return read_file(on_disk, max_source_bytes);
  if (const std::optional<ObjectId> head = repository.resolve("HEAD");
      head && !std::filesystem::is_symlink(on_disk, failed)) {
    if (auto file = git::read_file_at(repository, repository.commit(*head).tree, path)) return std::move(file->content);
  }
  throw Error(Exit::bad_input, concat(in_quotes(path), " does not lead to a file"));
}

}  // namespace

manifests::SourceTree work_sources(const git::Repository& repository, std::vector<std::string> paths) {
  return {std::move(paths), [&repository](const std::string& path) { return read_work_source(repository, path); }};
}

}  // namespace ciplan::cli
