#include "git/objects/damage_guards.h"

#include <git2/sys/odb_backend.h>
#include <unistd.h>
#include <zlib.h>
#if __has_include(<git2/sys/errors.h>)
#include <git2/sys/errors.h>
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "git/objects/crash_guard.h"
#include "git/objects/handles.h"
#include "support/files.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::git {
namespace {

struct LooseReader : git_odb_backend {
  std::vector<std::string> directories;
};

struct LooseObject {
  git_object_t type;
  std::string content;
};

// The file is "TYPE SIZE", a zero byte and the content, all compressed. Nothing if it is not that.
std::optional<LooseObject> inflate_loose(std::string compressed) {
  z_stream stream = {};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const Owned<z_stream, inflateEnd> closer(&stream);
  stream.next_in = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_in = static_cast<uInt>(compressed.size());
  const auto inflate_into = [&](char* out, size_t size) {
    stream.next_out = reinterpret_cast<Bytef*>(out);
    stream.avail_out = static_cast<uInt>(size);
    return inflate(&stream, Z_NO_FLUSH);
  };

  std::array<char, 32> buffer = {};
  inflate_into(buffer.data(), buffer.size());  // zlib repeats a failure, or the end, on the next call.
  const std::string_view start(buffer.data(), stream.total_out);
  const size_t header_end = start.find('\0');
  const size_t space = start.find(' ');
  if (header_end == std::string_view::npos || space > header_end) return std::nullopt;
  size_t size = 0;
  const auto [digits_end, failure] = std::from_chars(&start[space + 1], start.data() + header_end, size);
  const git_object_t type = git_object_string2type(std::string(start.substr(0, space)).c_str());
  if (failure != std::errc() || digits_end != start.data() + header_end || type < GIT_OBJECT_COMMIT ||
      type > GIT_OBJECT_TAG) {
    return std::nullopt;
  }
  if (size > max_file_bytes) throw std::length_error(concat("it is larger than ", max_file_bytes >> 20U, " MiB"));

  std::string content(start.substr(header_end + 1));
  const size_t filled = content.size();
  if (filled > size) return std::nullopt;
  content.resize(size + 1);
  if (inflate_into(&content[filled], content.size() - filled) != Z_STREAM_END || stream.avail_out != 1) {
    return std::nullopt;
  }
  content.pop_back();
  return LooseObject{type, std::move(content)};
}

std::optional<LooseObject> find_loose(const LooseReader& reader, const ObjectId& id) {
  const std::string hex = id.hex();
  for (const std::string& directory : reader.directories) {
    std::optional<std::string> file =
        read_file_if_present(concat(directory, '/', hex.substr(0, 2), '/', hex.substr(2)));
    if (!file) continue;
    std::optional<LooseObject> object = inflate_loose(std::move(*file));
    if (!object) throw std::runtime_error("its file is truncated or corrupt");
    return object;
  }
  return std::nullopt;
}

// Called from C, so failures are returned.
int read_loose(void** data, size_t* size, git_object_t* type, git_odb_backend* backend, const git_oid* oid) noexcept {
  try {
    const std::optional<LooseObject> object = find_loose(*static_cast<LooseReader*>(backend), from_oid(*oid));
    if (!object) return GIT_ENOTFOUND;
    *data = git_odb_backend_data_alloc(backend, object->content.size() + 1);
    if (*data == nullptr) return GIT_ERROR;
    std::memcpy(*data, object->content.c_str(), object->content.size() + 1);
    *size = object->content.size();
    *type = object->type;
    return GIT_OK;
  } catch (const Error& error) {
    git_error_set_str(GIT_ERROR_ODB, error.problems().front().message.c_str());
  } catch (const std::exception& error) {
    git_error_set_str(GIT_ERROR_ODB, error.what());
  }
  return GIT_ERROR;
}

void add_with_alternates(std::vector<std::string>& directories, const std::string& directory, int depth) {
  constexpr int max_depth = 5;  // As in git.
  if (depth > max_depth || std::ranges::count(directories, directory) > 0) return;
  directories.push_back(directory);
  const std::string list = read_file_if_present(directory + "/info/alternates").value_or("");
  for (const std::string_view line : split(list, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    add_with_alternates(directories, (std::filesystem::path(directory) / line).generic_string(), depth + 1);
  }
}

thread_local volatile std::sig_atomic_t is_reading_object = 0;

void exit_if_reading_object() {
  if (is_reading_object == 0) return;
  constexpr std::string_view message =
      "ciplan: error: the repository is damaged: a pack or its index is corrupt\n"
      "  hint: run git fsck, or clone it again\n";
  [[maybe_unused]] const ssize_t nothing_more_to_do = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::environment));
}

}  // namespace

void add_loose_reader(git_odb* database, const std::string& directory) {
  auto reader = std::make_unique<LooseReader>();
  check(git_odb_init_backend(reader.get(), GIT_ODB_BACKEND_VERSION), "open the repository's objects");
  reader->read = read_loose;
  reader->free = [](git_odb_backend* backend) { delete static_cast<LooseReader*>(backend); };
  add_with_alternates(reader->directories, directory, 0);
  check(git_odb_add_backend(database, reader.get(), loose_reader_priority), "open the repository's objects");
  [[maybe_unused]] const LooseReader* owned_by_database = reader.release();
}

void guard_against_damaged_packs() { system::call_on_crash(exit_if_reading_object); }

ReadingObject::ReadingObject() { is_reading_object = 1; }
ReadingObject::~ReadingObject() { is_reading_object = 0; }

}  // namespace ciplan::git
