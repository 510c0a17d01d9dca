#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "support/error.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan {
namespace {

namespace fs = std::filesystem;

class OpenFile {
 public:
  OpenFile(const std::string& path, int flags) : descriptor_(system::open_file(path, flags)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] bool failed() const { return descriptor_ < 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

[[noreturn]] void fail_to_read(std::string_view name, int cause) {
  throw Error(Exit::bad_input, concat("cannot read ", name, ": ", std::generic_category().message(cause)));
}

[[noreturn]] void fail_to_write(std::string_view name, int cause) {
  std::string hint;
  if (system::is_disk_full(cause)) hint = "free some space on that disk";
  if (cause == EPIPE) hint = "the program that was reading it stopped early";
  throw Error(Exit::environment, concat("cannot write ", name, ": ", std::generic_category().message(cause)), hint);
}

std::string read_stream(int descriptor, std::string_view name, size_t limit) {
  std::string content;
  if (struct stat status = {}; fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
    content.reserve(std::min(static_cast<size_t>(status.st_size), limit));
  std::array<char, 16384> buffer = {};
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_read(name, errno);
    content.append(buffer.data(), static_cast<size_t>(count));
    if (content.size() > limit) {
      throw Error(Exit::bad_input, concat(name, " is larger than the limit of ", limit >> 20U, " MiB"));
    }
  }
}

// False if the path is taken. A failure leaves no file, and calls it `name`.
bool write_new_file(const std::string& path, const std::string& name, std::string_view content) {
  std::error_code ignored;  // Opening the file reports the cause.
  fs::create_directories(fs::path(path).parent_path(), ignored);
  const OpenFile file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (file.failed() && errno == EEXIST) return false;
  if (file.failed()) fail_to_write(name, errno);
  try {
    write_stream(file.descriptor(), name, content);
  } catch (const Error&) {
    unlink(path.c_str());
    throw;
  }
  return true;
}

}  // namespace

std::optional<std::string> read_file_if_present(const std::string& path, size_t limit) {
  const OpenFile file(path, O_RDONLY);
  if (file.failed() && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (file.failed()) fail_to_read(in_quotes(path), errno);
  return read_stream(file.descriptor(), in_quotes(path), limit);
}

std::string read_file(const std::string& path, size_t limit) {
  if (path == "-") return read_stream(STDIN_FILENO, "standard input", limit);
  std::optional<std::string> content = read_file_if_present(path, limit);
  if (!content) fail_to_read(in_quotes(path), ENOENT);
  return std::move(*content);
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  // A device or a pipe must be written to, not replaced; and a link must stay a link.
  if (!absent && !fs::is_regular_file(status)) {
    append_file(path, content);
    return;
  }
  const std::string target = absent ? path : fs::canonical(path).string();
  const std::string temporary = concat(target, ".tmp", getpid());
  unlink(temporary.c_str());
  if (!write_new_file(temporary, in_quotes(path), content)) fail_to_write(in_quotes(path), EEXIST);
  std::error_code failed;
  fs::rename(temporary, target, failed);
  if (!failed) return;
  unlink(temporary.c_str());
  fail_to_write(in_quotes(path), failed.default_error_condition().value());
}

bool create_file(const std::string& path, std::string_view content) {
  return write_new_file(path, in_quotes(path), content);
}

void append_file(const std::string& path, std::string_view content) {
  const OpenFile file(path, O_WRONLY | O_CREAT | O_APPEND);
  if (file.failed()) fail_to_write(in_quotes(path), errno);
  const off_t old_size = lseek(file.descriptor(), 0, SEEK_END);
  try {
    write_stream(file.descriptor(), in_quotes(path), content);
  } catch (const Error&) {
    [[maybe_unused]] const int devices_cannot_shrink = ftruncate(file.descriptor(), old_size);
    throw;
  }
}

void write_stream(int descriptor, std::string_view name, std::string_view content) {
  while (!content.empty()) {
    const auto size = static_cast<unsigned>(std::min(content.size(), max_file_bytes));  // Windows takes no more.
    const ssize_t count = write(descriptor, content.data(), size);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_write(name, errno);
    content.remove_prefix(static_cast<size_t>(count));
  }
}

TemporaryFolder::TemporaryFolder() {
  try {
    std::random_device random;
    const fs::path parent = fs::canonical(fs::temp_directory_path());
    do {
      path_ = (parent / concat("ciplan-", random())).generic_string();
    } while (!fs::create_directory(path_));
    fs::permissions(path_, fs::perms::owner_all);
  } catch (const fs::filesystem_error& error) {
    throw Error(Exit::environment, "cannot write a temporary file: " + error.code().message(),
                "set TMPDIR, or TMP on Windows, to a folder that ciplan may write to");
  }
}

TemporaryFolder::TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace ciplan
