// process.h on Windows. A program that is an .exe is started as it is. Any other, such as npm or gradlew, is started
// by its shell script, through the sh of Git for Windows. Their .cmd files are never used, since cmd.exe would read
// commands out of the arguments, which hold names from the repository.
#include <windows.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <sstream>

#include "system/process.h"

namespace ciplan::system {
namespace {

namespace fs = std::filesystem;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

std::atomic<int> interrupts = 0;

// The console also sends it to every program that ciplan has started.
BOOL WINAPI count_interrupt(DWORD /*event*/) {
  ++interrupts;
  return TRUE;
}

std::optional<fs::path> file_at(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) ? std::optional(path) : std::nullopt;
}

std::optional<fs::path> program_at(const fs::path& path) {
  const std::optional<fs::path> binary = file_at(path.string() + ".exe");
  return binary ? binary : file_at(path);
}

// Windows itself would look in the current directory first, where a repository could have put anything.
std::optional<fs::path> find_on_path(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream directories(variable == nullptr ? "" : variable);
  for (std::string directory; std::getline(directories, directory, ';');) {
    std::erase(directory, '"');
    if (!fs::path(directory).is_absolute()) continue;
    if (std::optional<fs::path> program = program_at(fs::path(directory) / name)) return program;
  }
  return std::nullopt;
}

// Git for Windows puts only Git/cmd on PATH. Its Git/bin/sh.exe adds the tools that scripts expect, such as dirname.
std::optional<fs::path> find_shell() {
  const std::optional<fs::path> git = find_on_path("git");
  const std::optional<fs::path> beside_git =
      git ? file_at(git->parent_path().parent_path() / "bin/sh.exe") : std::nullopt;
  return beside_git ? beside_git : find_on_path("sh");
}

// A program splits its command line itself. To most, a backslash is special only before a quote; to sh, anywhere.
std::string quoted(const std::string& word, bool is_for_shell) {
  std::string text = "\"";
  for (size_t at = 0; at < word.size(); ++at) {
    const size_t next = word.find_first_not_of('\\', at);
    const bool leads_to_quote = next == std::string::npos || word[next] == '"';
    if (word[at] == '"' || (word[at] == '\\' && (is_for_shell || leads_to_quote))) text += '\\';
    text += word[at];
  }
  return text + '"';
}

struct IgnoringCase {
  bool operator()(const std::wstring& left, const std::wstring& right) const {
    return CompareStringOrdinal(left.c_str(), -1, right.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};

std::wstring wide(const std::string& text) { return fs::path(text).wstring(); }

// NAME=VALUE entries, sorted, each ended by a zero.
std::wstring environment_block(const std::map<std::string, std::string>& variables) {
  std::map<std::wstring, std::wstring, IgnoringCase> entries;
  for (const auto& [name, value] : variables) entries.emplace(wide(name), wide(name) + L'=' + wide(value));
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (const wchar_t* entry = own.get(); *entry != 0; entry += wcslen(entry) + 1) {
    const std::wstring text = entry;
    entries.emplace(text.substr(0, text.find(L'=', 1)), text);
  }
  std::wstring block;
  for (const auto& [name, entry] : entries) block += entry + L'\0';
  return block;
}

Ending last_failure() { return {.failure = {static_cast<int>(GetLastError()), std::system_category()}}; }

Ending missing_program(std::string name) {
  return {.failure = std::make_error_code(std::errc::no_such_file_or_directory), .missing = std::move(name)};
}

// The job holds the program and all that it has started.
Ending wait_for(HANDLE process, HANDLE job) {
  constexpr DWORD looks_a_second = 20;
  DWORD looks_left = seconds_to_stop * looks_a_second;
  while (WaitForSingleObject(process, 1000 / looks_a_second) == WAIT_TIMEOUT) {
    if (interrupts > 1 || (interrupts == 1 && --looks_left == 0)) break;
  }
  if (interrupts > 0) {
    TerminateJobObject(job, STATUS_CONTROL_C_EXIT);
    return {.signal = SIGINT};
  }
  DWORD status = 0;
  return GetExitCodeProcess(process, &status) != 0 ? Ending{.status = static_cast<int>(status)} : last_failure();
}

Ending run_command_line(const fs::path& program, std::wstring line, const fs::path& directory,
                        std::wstring environment) {
  SECURITY_ATTRIBUTES inherited = {sizeof(inherited), nullptr, TRUE};
  const Handle no_input(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, &inherited, OPEN_EXISTING, 0, nullptr),
                        CloseHandle);
  STARTUPINFOW streams = {};
  streams.cb = sizeof(streams);
  streams.dwFlags = STARTF_USESTDHANDLES;
  streams.hStdInput = no_input.get();
  streams.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  streams.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION started = {};
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, environment.data(), directory.c_str(), &streams,
                     &started) == 0)
    return last_failure();
  const Handle process(started.hProcess, CloseHandle);
  const Handle thread(started.hThread, CloseHandle);
  const Handle job(CreateJobObjectW(nullptr, nullptr), CloseHandle);
  AssignProcessToJobObject(job.get(), process.get());
  ResumeThread(thread.get());
  return wait_for(process.get(), job.get());
}

}  // namespace

Processes::Processes() { SetConsoleCtrlHandler(count_interrupt, TRUE); }

Processes::~Processes() { SetConsoleCtrlHandler(count_interrupt, FALSE); }

int Processes::caught_signal() { return interrupts > 0 ? SIGINT : 0; }

Ending Processes::run(std::vector<std::string> words, const std::string& directory,
                      const std::map<std::string, std::string>& variables) {
  std::optional<fs::path> program;
  if (words[0] != "sh") {
    program =
        fs::path(words[0]).has_parent_path() ? program_at(fs::path(directory) / words[0]) : find_on_path(words[0]);
    if (!program) return missing_program(words[0]);
  }
  const bool needs_shell = !program || lstrcmpiW(program->extension().c_str(), L".exe") != 0;
  if (needs_shell) {
    if (program) {
      words[0] = program->generic_string();
      words.insert(words.begin(), {"sh", "-c", R"(exec "$0" "$@")"});  // So that the script's first line is obeyed.
    }
    program = find_shell();
    if (!program) return missing_program("Git for Windows");
  }
  program->make_preferred();
  std::string line = '"' + program->string() + '"';
  for (size_t at = 1; at < words.size(); ++at) line += ' ' + quoted(words[at], needs_shell);
  return run_command_line(*program, wide(line), fs::path(directory).make_preferred(), environment_block(variables));
}

void exit_by_signal(int signal) { std::exit(128 + signal); }

}  // namespace ciplan::system
