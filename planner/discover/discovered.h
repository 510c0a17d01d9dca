// The result of discovery: all that the files of one commit say of its packages, what each depends on and uses, and
// what its files count as by default. map/ resolves a map with it. A package is named by its index in
// `Discovered::packages`.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "discover/survey.h"
#include "formats/value.h"

namespace ciplan::ecosystems {
class Closures;
}

namespace ciplan::discover {

// These words have a meaning of their own in a map, so nothing in it can be named by them.
constexpr std::array<std::string_view, 5> reserved_names = {"deps", "build_deps", "dependents", "all", "none"};

// The file, and the place in it, that says so.
struct Evidence {
  std::string file;
  Place place = {};

  // "web/package.json:12"
  [[nodiscard]] std::string text() const;
};

struct Edge {
  size_t on;
  Purpose purpose;
  Evidence evidence;
  std::string_view guess = {};  // Why it is there, if nothing says so for certain.
  bool is_installed = false;    // Whoever installs the package gets the other one with it.
  bool is_bundled = false;      // Its shipped code imports the other one, which is not installed with it.
};

struct Package {
  std::string root;
  std::string name = {};          // Empty if only the map has this root.
  std::string manager_name = {};  // What its package manager calls it, if that is known.
  std::vector<size_t> projects = {};
  std::vector<size_t> folder_entries = {};  // Those of the request that match it.
  std::vector<Edge> depends = {};           // Sorted by `on`.
  bool links_program = false;
};

enum class FileClass : uint8_t { source, tests, readme };

// Files that count for packages whatever the default rules say, and whoever owns them.
struct Use {
  struct User {
    size_t package;
    FileClass as;
    Certainty certainty;
    bool takes_tests;  // Whether the files that are some package's tests count too.
    bool is_shared;    // It comes from the package's workspace, and not from its own files.
    Evidence evidence;

    // "web/app.ts:3 uses it"
    [[nodiscard]] std::string text() const;
  };

  std::string path;     // A file, or the folder that holds all the files. "" is the top.
  GlobList globs;       // Empty for the path, and all that is below.
  bool claims = false;  // Nothing else reads these files, so they do not count as unowned.
  std::vector<User> users = {};

  // For a file that lies at or below `path`.
  [[nodiscard]] bool takes(std::string_view file) const { return globs.empty() || globs.matches(file); }
};

// By their `path`.
using Uses = std::map<std::string, std::vector<Use>, std::less<>>;

// It applies after the map's own rules, to paths that exist and to those that do not yet.
struct DefaultRule {
  enum class Key : uint8_t { match, inside, outside };
  enum class Effect : uint8_t { source, tests, none, all };

  Key key;
  GlobList globs;
  Effect effect;
  std::string_view comment = {};      // For a reader of a map that spells it out.
  std::vector<size_t> packages = {};  // Empty for all.
  bool skip_symlinks = false;
};

// What a workspace resolves for all its members at once, with a digest of what that means for each.
struct Resolution {
  enum class Kind : uint8_t {
    lockfile,
    manifest,     // Some of its entries concern only the packages that take them.
    unification,  // What members ask of their dependencies, and all of them then get.
  };

  struct Reader {
    size_t package;
    Digest digest;
    std::optional<size_t> member = {};  // The project by which a lockfile lists it.
  };

  Kind kind;
  std::vector<std::string> paths;  // The first tells it from others. Only for `unification` are there several.
  std::vector<Reader> readers = {};
  std::shared_ptr<const ecosystems::Closures> closures = {};  // Of a lockfile that is understood.

  // Whether the digests count in place of the files. If not, a change to one also selects its owners, as usual.
  [[nodiscard]] bool replaces_files() const { return kind != Kind::unification; }
};

struct GraphFile {
  std::shared_ptr<const ParsedFile> parsed = {};  // Null if there is no such file, or it has `mistakes`.
  std::vector<Problem> mistakes = {};
};

struct Discovered {
  bool has_read_manifests = false;
  Survey survey = {};
  std::vector<Package> packages = {};  // Sorted by root.
  Uses uses = {};
  std::vector<DefaultRule> rules = {};
  std::vector<Resolution> resolutions = {};
  std::map<std::string, GraphFile, std::less<>> graph_files = {};
  std::vector<Problem> warnings = {};

  // Why edges or uses may be missing, so that every change must run everything.
  std::optional<Problem> gap = {};

  // The package with the deepest root that holds the path.
  [[nodiscard]] std::optional<size_t> owner_of(std::string_view path) const;
  [[nodiscard]] std::optional<size_t> package_at(std::string_view root) const;
  [[nodiscard]] size_t package_of(size_t project) const;
};

}  // namespace ciplan::discover
