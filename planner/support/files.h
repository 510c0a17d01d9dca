// Reading and writing files on disk. Failures are Errors that name the file and the system's cause.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ciplan {

constexpr size_t max_file_bytes = size_t{256} << 20U;

// Nothing if the file does not exist. One that cannot be read, or is over the limit, is bad input.
std::optional<std::string> read_file_if_present(const std::string& path, size_t limit = max_file_bytes);

// As above, but the file must exist, and "-" is standard input.
std::string read_file(const std::string& path, size_t limit = max_file_bytes);

// Readers see the old content or the new, never a part. Missing directories are made.
void write_file(const std::string& path, std::string_view content);

// False, with nothing written, if the path is taken. Missing directories are made, and a failure leaves no file.
bool create_file(const std::string& path, std::string_view content);

// Adds all of the content, or none of it.
void append_file(const std::string& path, std::string_view content);

// `name` is what a failure calls the stream.
void write_stream(int descriptor, std::string_view name, std::string_view content);

// A new directory among the system's temporary files, for this user alone. It is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(TemporaryFolder&& other) noexcept;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  // Absolute, with no symlink in it.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace ciplan
