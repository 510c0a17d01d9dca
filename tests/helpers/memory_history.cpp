#include "helpers/memory_history.h"

#include <git2/sys/odb_backend.h>

#include <array>
#include <charconv>
#include <utility>

#include "git/objects/handles.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

git::Repository open_empty(const TempDir& directory, MemoryHistory::Clone clone) {
  directory.write("HEAD", "ref: refs/heads/main\n");
  directory.write("objects/keep", "");
  directory.write("refs/keep", "");
  directory.write("config", concat("[core]\nrepositoryformatversion = 0\nbare = true\n[remote \"origin\"]\npromisor = ",
                                   clone == MemoryHistory::Clone::partial ? "true\n" : "false\n"));
  if (clone == MemoryHistory::Clone::shallow) directory.write("shallow", std::string(40, '1') + '\n');
  return open_sealed(directory.path());
}

}  // namespace

void put_file(MemoryFiles& files, const std::string& path, MemoryFile file) {
  std::erase_if(files, [&](const auto& other) { return is_within(other.first, path) || is_within(path, other.first); });
  files[path] = std::move(file);
}

struct MemoryHistory::Store : git_odb_backend {
  std::map<ObjectId, std::pair<git_object_t, std::string>> objects;
  size_t reads = 0;

  static int read_object(void** data, size_t* size, git_object_t* type, git_odb_backend* backend, const git_oid* oid) {
    auto& store = *static_cast<Store*>(backend);
    ++store.reads;
    const auto found = store.objects.find(git::from_oid(*oid));
    if (found == store.objects.end()) return GIT_ENOTFOUND;
    const std::string& bytes = found->second.second;
    *type = found->second.first;
    *size = bytes.size();
    *data = std::memcpy(git_odb_backend_data_alloc(backend, bytes.size() + 1), bytes.c_str(), bytes.size() + 1);
    return GIT_OK;
  }
};

MemoryHistory::MemoryHistory(Clone clone) : repository_(open_empty(directory_, clone)), store_(new Store()) {
  git_odb_init_backend(store_, GIT_ODB_BACKEND_VERSION);
  store_->read = Store::read_object;
  store_->free = [](git_odb_backend* backend) { delete static_cast<Store*>(backend); };
  git::check(git_odb_add_backend(repository_.handles().objects.get(), store_, 100), "keep objects in memory");
}

ObjectId MemoryHistory::blob(std::string_view content) { return raw_object("blob", content); }

ObjectId MemoryHistory::tree(const MemoryFiles& files) {
  // The order of whole paths is git's order within each directory.
  std::string bytes;
  for (auto next = files.begin(); next != files.end();) {
    const size_t slash = next->first.find('/');
    const std::string name = next->first.substr(0, slash);
    if (slash == std::string::npos) {
      bytes += raw_entry(next->second.mode, name, blob(next->second.content));
      ++next;
      continue;
    }
    MemoryFiles below;
    for (; next != files.end() && is_within(next->first, name); ++next) {
      below.emplace_hint(below.end(), path_below(next->first, name), next->second);
    }
    bytes += raw_entry(FileMode::directory, name, tree(below));
  }
  return raw_object("tree", bytes);
}

ObjectId MemoryHistory::commit(const MemoryFiles& files, const std::vector<ObjectId>& parents, int64_t time) {
  std::string text = concat("tree ", tree(files).hex(), '\n');
  for (const ObjectId& parent : parents) text += concat("parent ", parent.hex(), '\n');
  for (const char* role : {"author", "committer"}) text += concat(role, " Test <test@example.com> ", time, " +0000\n");
  return raw_object("commit", concat(text, "\ncommit ", ++commit_count_, '\n'));
}

ObjectId MemoryHistory::raw_object(const std::string& type, std::string_view bytes) {
  const git_object_t kind = git_object_string2type(type.c_str());
  std::string owned(bytes);
  git_oid oid = {};
  git::check(git_odb_hash(&oid, owned.data(), owned.size(), kind), "hash an object");
  store_->objects[git::from_oid(oid)] = {kind, std::move(owned)};
  return git::from_oid(oid);
}

std::string MemoryHistory::raw_entry(FileMode mode, std::string_view name, const ObjectId& id) {
  std::array<char, 12> octal = {};
  std::to_chars(octal.data(), &octal.back(), static_cast<uint32_t>(mode), 8);
  return concat(octal.data(), ' ', name, '\0', std::string(id.bytes.begin(), id.bytes.end()));
}

void MemoryHistory::forget(const ObjectId& id) { store_->objects.erase(id); }

size_t MemoryHistory::reads() const { return store_->reads; }

}  // namespace ciplan::testing
