// What differs between Windows and the POSIX systems, apart from starting programs (process.h). No other folder asks
// which system it is on. Text is UTF-8 on all of them: windows.manifest makes that so for arguments, variables and
// paths.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace ciplan::system {

// Where it does, as on Windows, no file has a backslash in its name.
extern const bool backslash_separates_paths;

extern const bool files_have_execute_bit;

// Called first. From then on the standard streams carry bytes unchanged, and a closed pipe or a full quota is an
// error that can be named, not a silent death.
void prepare_streams();

// The form in which the system takes a path of any length. Windows otherwise calls a file absent if its path has 260
// characters. The result is for system calls only.
std::string long_path(const std::string& path);

// As open(2), for bytes that pass unchanged, and closed to the programs that ciplan starts.
int open_file(const std::string& path, int flags);

// Whether this value of errno means that the disk, or the user's share of it, is full.
bool is_disk_full(int error);

bool is_terminal(int descriptor);

// Nothing if the descriptor is no terminal, or does not say.
std::optional<size_t> terminal_columns(int descriptor);

// A user is a uid in decimal, or on Windows a SID.
std::string current_user();

// Of the path itself, not of what a link leads to. Nothing if it does not exist, or its disk keeps no owners.
std::optional<std::string> owner_of(const std::string& path);

// Waits until no other ciplan holds this directory, then holds it until the result is dropped or the process ends.
// Null if the directory cannot be locked.
std::shared_ptr<void> lock_directory(const std::string& path);

// From now on, a bad access to memory first calls `handler`, on the thread that made it. If that returns, the crash
// goes on as it would have.
void call_on_crash(void (*handler)());

}  // namespace ciplan::system
