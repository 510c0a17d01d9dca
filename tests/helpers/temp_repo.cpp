#include "helpers/temp_repo.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "git/objects/handles.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

namespace fs = std::filesystem;

void make_room_for(const fs::path& path) {
  fs::create_directories(path.parent_path());
  fs::remove_all(path);
}

std::vector<std::string> followed_by(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void seal_git_config() {
  static bool is_sealed = false;
  if (std::exchange(is_sealed, true)) return;
  use_git_home(sealed_home());
  for (const char* name : {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT",
                           "GIT_CONFIG_PARAMETERS", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE"}) {
#ifdef _WIN32
    _putenv_s(name, "");
#else
    unsetenv(name);
#endif
  }
}

}  // namespace

std::string TempDir::path(std::string_view below) const {
  return below.empty() ? path() : (fs::path(path()) / below).generic_string();
}

void TempDir::write(std::string_view file, std::string_view text) const {
  make_room_for(path(file));
  std::ofstream stream(path(file), std::ios::binary);
  if (!(stream << text << std::flush)) throw std::runtime_error("cannot write " + path(file));
}

void TempDir::symlink(std::string_view link, std::string_view target) const {
  make_room_for(path(link));
  fs::create_symlink(target, path(link));
}

void TempDir::remove(std::string_view file_or_directory) const {
  if (fs::remove_all(path(file_or_directory)) == 0) throw std::runtime_error("there is no " + path(file_or_directory));
}

std::string TempDir::read(std::string_view file) const { return read_file(path(file)); }

bool TempDir::exists(std::string_view file) const { return fs::exists(fs::symlink_status(path(file))); }

Outcome TempDir::ciplan(const std::vector<std::string>& args, RunOptions options) const {
  options.cwd = path(options.cwd);
  return testing::ciplan(args, options);
}

TempRepo::TempRepo(const std::vector<std::string>& flags) {
  seal_git_config();
  git(followed_by({"init", "--quiet", "--template=", "--initial-branch=main"}, flags));
}

TempRepo::TempRepo(TempDir directory) : TempDir(std::move(directory)) {}

std::string TempRepo::git(const std::vector<std::string>& args, RunOptions options) const {
  options.cwd = path(options.cwd);
  const Outcome outcome = run(
      followed_by({"git", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args),
      options);
  if (outcome.exit != 0)
    throw std::runtime_error(concat("git ", join(args, " "), " failed: ", outcome.err, outcome.out));
  return std::string(trim(outcome.out));
}

std::string TempRepo::commit(const std::string& message) const {
  git({"add", "--all"});
  git({"commit", "--quiet", "--allow-empty", "--message", message});
  return git({"rev-parse", "HEAD"});
}

TempRepo TempRepo::clone(const std::vector<std::string>& flags) const {
  git({"config", "uploadpack.allowFilter", "true"});
  git({"config", "uploadpack.allowAnySHA1InWant", "true"});
  TempRepo copy{TempDir()};
  copy.git(followed_by({"clone", "--quiet", "--template=", "file://" + path(), "."}, flags));
  return copy;
}

git::Repository TempRepo::open() const { return open_sealed(path()); }

ObjectId TempRepo::id(const std::string& revision) const {
  return git::parse_object_id(git({"rev-parse", "--verify", revision})).value();
}

ObjectId TempRepo::tree(const std::string& revision) const { return id(revision + "^{tree}"); }

const std::string& sealed_home() {
  static const TempDir home;
  return home.path();
}

git::Repository open_sealed(const std::string& directory, const git::Trust& trust) {
  seal_git_config();
  return git::Repository::discover(directory, trust).value();
}

void use_git_home(const std::string& directory) {
  git::start_library();
  git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_SYSTEM, (directory + "/etc").c_str());
  git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_XDG, (directory + "/.config/git").c_str());
  git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_GLOBAL, directory.c_str());
#if LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 6
  git_libgit2_opts(GIT_OPT_SET_HOMEDIR, directory.c_str());
#endif
}

}  // namespace ciplan::testing
