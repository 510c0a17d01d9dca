// With the options below, each call that succeeded is one line, and each byte of a text or a path is written \xNN:
//
//   12 execve("\x2f...", ["\x6e...", "\x74..."], 0x7ffc /* 9 vars */) = 0
//   12 clone(child_stack=NULL, flags=SIGCHLD) = 13
//   13 openat(AT_FDCWD<\x2f...>, "\x61", O_RDONLY|O_CLOEXEC) = 3<\x2f...>
//   12 +++ exited with 0 +++
//
// The path after the result has no symlink or `..` left in it. The first line is the command's own. A child's lines may
// come before the line that starts it.
#include "run/strace.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

#include "ecosystems/ecosystem.h"
#include "support/paths.h"
#include "support/text.h"
#include "system/process.h"

namespace ciplan::run {
namespace {

using ecosystems::Ecosystem;

// strace writes the command's last line a moment after ciplan has learnt of its end.
constexpr std::chrono::seconds wait_for_last_line{2};

// Up to the first character that is not part of an escape.
std::string from_escapes(std::string_view text) {
  std::string bytes;
  for (; text.size() >= 4 && text.starts_with("\\x"); text.remove_prefix(4)) {
    uint8_t byte = 0;
    std::from_chars(text.data() + 2, text.data() + 4, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::vector<std::string> quoted_texts(std::string_view call) {
  const std::vector<std::string_view> parts = split(call, '"');
  std::vector<std::string> texts;
  for (size_t at = 1; at < parts.size(); at += 2) texts.push_back(from_escapes(parts[at]));
  return texts;
}

// Tells a package manager's own processes from all others.
class Managers {
 public:
  Managers() {
    for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
      if (ecosystem.manager_processes.empty()) continue;
      Manager& manager = managers_.emplace_back(Manager{&ecosystem, Glob(ecosystem.manager_processes, GlobKind::text)});
      for (const std::string& glob : ecosystem.manager_lines) manager.lines.add(glob, GlobKind::text);
      if (!ecosystem.compiled_tests.empty()) compiled_tests_.add(ecosystem.compiled_tests);
    }
  }

  [[nodiscard]] bool is_compiled_test(std::string_view path) const { return compiled_tests_.matches(path); }

  // Null if the program is no package manager.
  [[nodiscard]] const Ecosystem* started_by(const std::vector<std::string>& words) const {
    std::vector<std::string> names;
    for (size_t at = 0; at < std::min<size_t>(3, words.size()); ++at) names.emplace_back(file_name(words[at]));
    for (const Manager& manager : managers_) {
      if (manager.processes.matches(join(names, " ")) && manager.lines.matches(join(words, " ")))
        return manager.ecosystem;
    }
    return nullptr;
  }

 private:
  struct Manager {
    const Ecosystem* ecosystem;
    Glob processes;
    GlobList lines = {};
  };

  std::vector<Manager> managers_;
  GlobList compiled_tests_;
};

bool is_part_of_search(const Ecosystem& manager, std::string_view path) {
  const std::string_view name = file_name(path);
  return ecosystems::is_read_with_manifest(name) || std::ranges::count(manager.workspace_files, name) != 0 ||
         ecosystems::is_test_file(manager, name);
}

class LogReader {
 public:
  explicit LogReader(const std::string& top) : prefix_(top.ends_with('/') ? top : top + '/') {}

  void read_line(std::string_view line) {
    const std::string_view id = line.substr(0, line.find(' '));
    const std::string_view call = trim(line.substr(id.size()));
    const size_t equals = call.rfind(" = ");
    if (command_id_.empty()) command_id_ = id;
    if (call.starts_with("+++")) running_.erase(std::string(id));
    if (id == command_id_ && (call.starts_with("+++ exited") || call.starts_with("+++ killed"))) has_ended_ = true;
    if (equals == std::string_view::npos) return;
    const std::string_view result = call.substr(equals + 3);
    if (call.starts_with("open")) {
      const size_t path = result.find('<');
      const bool is_read =
          call.find("O_WRONLY") == std::string_view::npos && call.find("O_PATH") == std::string_view::npos;
      if (is_read && path != std::string_view::npos) note_read(from_escapes(result.substr(path + 1)), program_in(id));
    } else if (call.starts_with("execve")) {
      start_program(id, quoted_texts(call));
    } else if (call.starts_with("clone") || call.starts_with("fork") || call.starts_with("vfork")) {
      Program& parent = program_in(id);
      Program& child = program_in(result.substr(0, result.find_first_not_of("0123456789")));
      if (!child.is_known && &parent != &child) child.parent = &parent;
    }
  }

  [[nodiscard]] Trace finish() const {
    Trace trace = {.is_whole = has_ended_};
    std::set<const Program*> testing;  // Their search is over.
    for (const auto& [path, reader] : reads_) {
      const Program* started = reader;
      for (size_t step = 0; started->parent != nullptr && step < programs_.size(); ++step) started = started->parent;
      const bool is_searching = started->manager != nullptr && !testing.contains(started);
      if (is_searching && managers_.is_compiled_test(path)) testing.insert(started);
      if (!is_searching || !is_part_of_search(*started->manager, path)) trace.reads.insert(path);
    }
    return trace;
  }

 private:
  // What a process or a thread runs, until it starts another program.
  struct Program {
    bool is_known = false;  // Otherwise it is the parent's.
    const Ecosystem* manager = nullptr;
    const Program* parent = nullptr;
  };

  Program& program_in(std::string_view id) {
    Program*& program = running_[std::string(id)];
    if (program == nullptr) program = &programs_.emplace_back();
    return *program;
  }

  void start_program(std::string_view id, const std::vector<std::string>& texts) {
    if (texts.empty()) return;
    Program& program = programs_.emplace_back(Program{true, managers_.started_by({texts.begin() + 1, texts.end()})});
    running_[std::string(id)] = &program;
    note_read(std::filesystem::path(texts[0]).lexically_normal().generic_string(), program);
  }

  void note_read(const std::string& path, const Program& program) {
    if (path.starts_with(prefix_)) reads_.emplace_back(path.substr(prefix_.size()), &program);
  }

  Managers managers_;
  std::string prefix_;
  std::string command_id_;
  bool has_ended_ = false;
  std::deque<Program> programs_;
  std::vector<std::pair<std::string, const Program*>> reads_;  // In order.
  std::map<std::string, Program*> running_;                    // By process or thread.
};

}  // namespace

Trace read_log(std::istream& log, const std::string& top) {
  LogReader reader(top);
  for (std::string line; std::getline(log, line);) reader.read_line(line);
  return reader.finish();
}

Strace::Strace(const std::string& top)
    : top_(std::filesystem::canonical(top).generic_string()), log_(folder_.path() + "/log") {
  const system::Ending probe = system::Processes::run(around({"true"}), top_);
  if (probe.is_success() && take_trace()) return;
  if (!probe.missing.empty()) {
    throw Error(Exit::environment, "--trace needs Linux and strace, and 'strace' is not installed, or not on PATH",
                "install it, as with 'apt-get install strace'; on another system, trace in CI");
  }
  throw Error(Exit::environment, "strace cannot trace a program here",
              "--trace needs Linux, strace 5.3 or later, and in a container the capability SYS_PTRACE");
}

std::vector<std::string> Strace::around(const std::vector<std::string>& words) const {
  // With -D the command is ciplan's own child, so that a server which it leaves running does not hold up the run.
  std::vector<std::string> all = {"strace", "-f", "--seccomp-bpf", "-D", "-q", "-z", "-y", "-xx", "-s256", "-o", log_};
  all.emplace_back("-etrace=/^(open|openat|openat2|execve|clone|clone3|fork|vfork)$");
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    for (const std::string& variable : ecosystem.variables_when_traced) all.push_back("-E" + variable);
  }
  all.emplace_back("--");
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

std::optional<Trace> Strace::take_trace() const {
  const auto deadline = std::chrono::steady_clock::now() + wait_for_last_line;
  for (;;) {
    std::ifstream log(log_);
    if (log.peek() == std::ifstream::traits_type::eof()) return std::nullopt;
    Trace trace = read_log(log, top_);
    if (trace.is_whole || std::chrono::steady_clock::now() > deadline) {
      std::filesystem::remove(log_);  // What the command has left running may still write to it.
      return trace;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace ciplan::run
