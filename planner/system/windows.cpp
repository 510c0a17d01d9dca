// system.h on Windows.
#include <windows.h>
// These need windows.h before them.
#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "system/system.h"

namespace ciplan::system {
namespace {

void (*crash_handler)() = nullptr;

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION) crash_handler();
  return EXCEPTION_CONTINUE_SEARCH;
}

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

std::string sid_text(PSID sid) {
  char* text = nullptr;
  if (ConvertSidToStringSidA(sid, &text) == 0) return "";
  const std::unique_ptr<char, decltype(&LocalFree)> owner(text, LocalFree);
  return text;
}

// As in git, an administrator owns what the group of administrators owns.
bool is_own_group(PSID sid) {
  BOOL is_member = FALSE;
  return IsWellKnownSid(sid, WinBuiltinAdministratorsSid) != 0 && CheckTokenMembership(nullptr, sid, &is_member) != 0 &&
         is_member != 0;
}

}  // namespace

const bool backslash_separates_paths = true;
const bool files_have_execute_bit = false;

void prepare_streams() {
  for (const int descriptor : {0, 1, 2}) _setmode(descriptor, _O_BINARY);
  for (const int descriptor : {1, 2}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(descriptor), &mode) != 0)
      SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // The console outlives the process, so it gets its code page back.
  static const UINT earlier_code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(earlier_code_page); });
}

std::string long_path(const std::string& path) {
  constexpr size_t longest_plain_directory = 247;
  if (path.size() <= longest_plain_directory || path.starts_with(R"(\\?\)")) return path;
  const std::string full = std::filesystem::absolute(path).lexically_normal().string();
  return full.starts_with(R"(\\)") ? R"(\\?\UNC)" + full.substr(1) : R"(\\?\)" + full;
}

int open_file(const std::string& path, int flags) {
  return _open(long_path(path).c_str(), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

bool is_disk_full(int error) { return error == ENOSPC; }

// `_isatty` would also say yes to NUL.
bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

std::optional<size_t> terminal_columns(int descriptor) {
  CONSOLE_SCREEN_BUFFER_INFO console = {};
  if (GetConsoleScreenBufferInfo(handle_of(descriptor), &console) == 0) return std::nullopt;
  return static_cast<size_t>(console.srWindow.Right - console.srWindow.Left + 1);
}

std::string current_user() {
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return "";
  const std::unique_ptr<void, decltype(&CloseHandle)> owner(token, CloseHandle);
  struct {
    TOKEN_USER user;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> sid;
  } answer = {};
  DWORD size = 0;
  if (GetTokenInformation(token, TokenUser, &answer, sizeof(answer), &size) == 0) return "";
  return sid_text(answer.user.User.Sid);
}

std::optional<std::string> owner_of(const std::string& path) {
  PSID sid = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetNamedSecurityInfoA(path.c_str(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &sid, nullptr, nullptr, nullptr,
                            &descriptor) != ERROR_SUCCESS)
    return std::nullopt;
  const std::unique_ptr<void, decltype(&LocalFree)> owner(descriptor, LocalFree);
  if (sid == nullptr) return std::nullopt;
  return is_own_group(sid) ? current_user() : sid_text(sid);
}

// Windows cannot lock a directory, so a mutex that is named after it stands in.
std::shared_ptr<void> lock_directory(const std::string& path) {
  std::error_code failed;
  const std::filesystem::path real = std::filesystem::canonical(path, failed);
  const std::string name = "Global\\ciplan-" + std::to_string(std::filesystem::hash_value(real));
  HANDLE mutex = failed ? nullptr : CreateMutexA(nullptr, FALSE, name.c_str());
  if (mutex == nullptr) return nullptr;
  std::shared_ptr<void> lock(mutex, [](HANDLE held) {
    ReleaseMutex(held);
    CloseHandle(held);
  });
  if (WaitForSingleObject(mutex, INFINITE) == WAIT_FAILED) return nullptr;
  return lock;
}

void call_on_crash(void (*handler)()) {
  crash_handler = handler;
  AddVectoredExceptionHandler(1, on_exception);
}

}  // namespace ciplan::system
