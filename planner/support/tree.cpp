#include "support/tree.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "support/text.h"

namespace ciplan {

struct Tree::Memory {
  struct Result {
    Key key;
    std::shared_ptr<const void> value = {};
    std::exception_ptr error = {};
  };

  std::mutex mutex;
  std::vector<Result> results;
  std::exception_ptr failure;
};

namespace {

// An edited file has no id, and a link's id does not tell what it leads to.
bool has_same_content(const ListedFile& one, const ListedFile& other) {
  return one.id == other.id && one.id != ObjectId() && one.mode == other.mode && one.mode != FileMode::symlink;
}

SourceFile whole_text(const SourceFile& file) { return file; }

}  // namespace

Tree::Tree(std::vector<ListedFile> files, Reader reader, const Tree* related, Reader link_reader)
    : files_(std::move(files)),
      whole_(std::make_shared<Memory>()),
      reader_(std::move(reader)),
      link_reader_(std::move(link_reader)) {
  if (!std::ranges::is_sorted(files_, {}, &ListedFile::path)) std::ranges::sort(files_, {}, &ListedFile::path);
  const std::span<const ListedFile> others = related != nullptr ? related->files() : std::span<const ListedFile>();
  memories_.reserve(files_.size());
  size_t at = 0;
  for (const ListedFile& file : files_) {
    while (at < others.size() && others[at].path < file.path) ++at;
    const bool is_shared = at < others.size() && others[at].path == file.path && has_same_content(others[at], file);
    memories_.push_back(is_shared ? related->memories_[at++] : std::make_shared<Memory>());
  }
}

std::span<const ListedFile> Tree::below(std::string_view directory) const {
  return directory.empty() ? files() : starting_with(concat(directory, '/'));
}

std::span<const ListedFile> Tree::starting_with(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(files_, prefix, std::less<>(), &ListedFile::path);
  const auto fits = [&](const ListedFile& file) { return file.path.starts_with(prefix); };
  if (first == files_.end() || !fits(*first)) return {first, first};
  return {first, std::partition_point(first, files_.end(), fits)};
}

const ListedFile* Tree::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files_, path, std::less<>(), &ListedFile::path);
  return found != files_.end() && found->path == path ? &*found : nullptr;
}

bool Tree::has_folder(std::string_view path) const { return !below(path).empty(); }

const SourceFile& Tree::read(std::string_view path) const { return *parsed(path, whole_text); }

const std::string& Tree::link_text(const ListedFile& link) const {
  const auto keep = [](const SourceFile& file) { return std::make_shared<const std::string>(file.text); };
  return *static_cast<const std::string*>(remembered(link, /*key=*/nullptr, link_reader_, keep).get());
}

std::vector<Tree::Failure> Tree::failures() const {
  std::vector<Failure> found;
  for (size_t at = 0; at < files_.size(); ++at) {
    const std::scoped_lock lock(memories_[at]->mutex);
    if (memories_[at]->failure) found.push_back({files_[at].path, memories_[at]->failure});
  }
  return found;
}

const ListedFile& Tree::listed(std::string_view path) const {
  if (const ListedFile* file = find(path)) return *file;
  throw Error(Exit::bad_input, concat(in_quotes(path), " does not lead to a file"));
}

std::shared_ptr<const void> Tree::remembered(const ListedFile& file, Key key, const Reader& reader,
                                             const Parser& parse) const {
  Memory& memory = *memories_[static_cast<size_t>(&file - files_.data())];
  const std::scoped_lock lock(memory.mutex);
  auto known = std::ranges::find(memory.results, key, &Memory::Result::key);
  if (known == memory.results.end()) {
    Memory::Result result = {key};
    try {
      const std::string bytes = reader(file);
      if (bytes.size() > max_file_bytes) {
        throw Error(Exit::bad_input,
                    {{concat("this file is larger than the limit of ", max_file_bytes >> 20U, " MiB"), "", file.path}});
      }
      result.value = parse({file.path, decode_text(bytes)});
    } catch (const Error& error) {
      result.error = std::current_exception();
      if (error.exit() == Exit::environment) memory.failure = result.error;
    }
    known = memory.results.insert(known, std::move(result));
  }
  if (known->error) std::rethrow_exception(known->error);
  return known->value;
}

const void* Tree::remembered(Key key, const std::function<std::shared_ptr<const void>()>& derive) const {
  const std::scoped_lock lock(whole_->mutex);
  const auto known = std::ranges::find(whole_->results, key, &Memory::Result::key);
  if (known != whole_->results.end()) return known->value.get();
  whole_->results.push_back({key, derive()});
  return whole_->results.back().value.get();
}

}  // namespace ciplan
