#include "ecosystems/lockfile.h"

#include <algorithm>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// The format of a file of this name, or null.
const LockfileFormat* find_lockfile_format(std::string_view path) {
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    const auto found = std::ranges::find(ecosystem.lockfiles, file_name(path), &LockfileFormat::name);
    if (found != ecosystem.lockfiles.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

uint32_t Lockfile::add(Entry entry) {
  entries.push_back(std::move(entry));
  return static_cast<uint32_t>(entries.size() - 1);
}

std::vector<std::string> lockfiles_beside(const Tree& tree, const Manifest& manifest) {
  std::vector<std::string> paths;
  for (const LockfileFormat& format : manifest.ecosystem->lockfiles) {
    if (std::string path = join_path(manifest.directory, format.name); tree.has(path)) paths.push_back(std::move(path));
  }
  return paths;
}

std::optional<Lockfile> read_lockfile(const SourceFile& file) {
  const LockfileFormat* format = find_lockfile_format(file.name);
  if (format == nullptr || format->read == nullptr) return std::nullopt;
  try {
    Lockfile lockfile = format->read(file);
    expect_in_lockfile(!lockfile.members.empty() || !lockfile.by_descriptor.empty());
    return lockfile;
  } catch (const Error&) {
    return std::nullopt;
  }
}

const std::string& member_key(const Lockfile& lockfile, const Manifest& manifest) {
  return lockfile.by_name ? manifest.name : manifest.directory;
}

void expect_in_lockfile(bool holds) {
  if (!holds) throw Error(Exit::bad_input, "the lockfile is not understood");
}

}  // namespace ciplan::ecosystems
