#include "git/objects/replacements.h"

#include "git/config.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

void read_replace_refs(const Repository& repository, Replacements& found) {
  const std::string prefix = git_variable("GIT_REPLACE_REF_BASE").value_or("refs/replace/");
  for (const std::string& name : repository.references(prefix)) {
    const std::optional<ObjectId> replaced = parse_object_id(name.substr(name.rfind('/') + 1));
    if (!replaced) continue;
    git_oid oid = {};
    check(git_reference_name_to_id(&oid, repository.handles().repository.get(), (prefix + name).c_str()),
          "read the reference " + in_quotes(prefix + name));
    found.objects.emplace(*replaced, from_oid(oid));
  }
}

// A line is a commit and then its parents. As in git, any other line is passed over.
void read_grafts(const Repository& repository, Replacements& found) {
  const std::string text = read_file_if_present(repository.handles().common_directory + "info/grafts").value_or("");
  for (const std::string_view line : split(text, '\n')) {
    std::vector<ObjectId> ids;
    const std::vector<std::string_view> words = split(trim(line), ' ');
    for (const std::string_view word : words) {
      if (const std::optional<ObjectId> id = parse_object_id(word)) ids.push_back(*id);
    }
    if (!ids.empty() && ids.size() == words.size()) found.parents.try_emplace(ids[0], ids.begin() + 1, ids.end());
  }
}

}  // namespace

Replacements read_replacements(const Repository& repository) {
  Replacements found;
  const Repository::Handles& handles = repository.handles();
  if (!handles.has_reftable && !git_variable("GIT_NO_REPLACE_OBJECTS") && handles.setting("core.useReplaceRefs", true))
    read_replace_refs(repository, found);
  read_grafts(repository, found);
  return found;
}

ObjectId replacement_of(const Repository& repository, const ObjectId& id) {
  constexpr int max_depth = 5;  // As in git.
  const std::map<ObjectId, ObjectId>& objects = repository.handles().replacements.objects;
  ObjectId current = id;
  for (int depth = 0; depth < max_depth; ++depth) {
    const auto next = objects.find(current);
    if (next == objects.end()) return current;
    current = next->second;
  }
  throw Error(Exit::environment, concat("the replace refs of ", id.hex(), " loop, or are nested too deep"),
              "see git replace --list, or set GIT_NO_REPLACE_OBJECTS=1");
}

}  // namespace ciplan::git
