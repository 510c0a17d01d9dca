// A lockfile is the resolver's own answer: which packages each member of a workspace installs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/ecosystem.h"
#include "formats/value.h"
#include "support/sha256.h"

namespace ciplan::ecosystems {

// What every format is read into.
struct Lockfile {
  struct Edge {
    std::string name;  // The name that the dependent knows it by, which may be an alias.
    uint32_t to;
    Purpose purpose = Purpose::build;
    std::string of_extra = {};
    std::string condition = {};
  };

  struct Entry {
    std::string name;
    std::string version = {};
    Digest content = {};                    // Of all else that tells it apart, such as its checksum and its patch.
    std::optional<std::string> local = {};  // For a package of the repository: its key, as in `members`.
    std::string extra = {};                 // Set if the entry is the package with this extra.
    std::vector<Edge> edges = {};
  };

  std::vector<Entry> entries;
  std::map<std::string, uint32_t> members;  // The entry that leads to all that a member installs.
  bool by_name = false;                     // Keys are names, and otherwise directories from the top.
  std::optional<uint32_t> root;             // What is installed for every member.
  Digest settings = {};

  // Only for a format that does not list the members, as those of Yarn 1 and Poetry: the entries for each descriptor,
  // such as "zod@^3", and for each name. The manifests then say which of them each member installs.
  std::map<std::string, std::vector<uint32_t>, std::less<>> by_descriptor = {};

  uint32_t add(Entry entry);
};

// The lockfiles beside a manifest. There are several while a project changes its tool.
std::vector<std::string> lockfiles_beside(const Tree& tree, const Manifest& manifest);

// Nothing if it is not understood: an unknown name or version, bad syntax, or an entry that is missing.
std::optional<Lockfile> read_lockfile(const SourceFile& file);

// The key of a manifest among a lockfile's members.
const std::string& member_key(const Lockfile& lockfile, const Manifest& manifest);

// For the formats' readers. Throws an Error unless the condition holds, so that the file counts as not understood.
void expect_in_lockfile(bool holds);

}  // namespace ciplan::ecosystems
