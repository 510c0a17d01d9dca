// Commits are parsed here because libgit2 1.7 and later hide the parents of a shallow clone's boundary.
#include <algorithm>
#include <charconv>

#include "git/objects/objects.h"
#include "git/repository.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// As in git, a date that cannot be read is 0.
int64_t time_of_signature(std::string_view line) {
  const std::string_view date = trim(line.substr(line.rfind('>') + 1));
  int64_t time = 0;
  std::from_chars(date.data(), date.data() + date.size(), time);
  return time;
}

// The first paragraph, on one line.
std::string subject_of(std::string_view message) {
  std::string subject;
  while (!message.empty()) {
    const std::string_view line = trim(take_line(message));
    if (line.empty() && !subject.empty()) break;
    subject.append(subject.empty() ? "" : " ").append(line);
  }
  return subject;
}

Commit parse_commit(const Repository& repository, const ObjectId& id, std::string_view text) {
  const auto take_id = [&](std::string_view key) {
    const std::string_view line = take_line(text);
    const auto value = line.starts_with(key) ? parse_object_id(line.substr(key.size())) : std::nullopt;
    if (!value) throw_damaged(concat("commit ", id.hex(), " is malformed"));
    return *value;
  };
  Commit commit = {id, take_id("tree "), {}, 0, {}};
  while (text.starts_with("parent ")) commit.parents.push_back(take_id("parent "));
  for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
    if (line.starts_with("committer ")) commit.time = time_of_signature(line);
  }
  commit.subject = subject_of(text);
  const auto& grafts = repository.handles().replacements.parents;
  if (const auto graft = grafts.find(id); graft != grafts.end()) commit.parents = graft->second;
  return commit;
}

}  // namespace

std::optional<Commit> Repository::find_commit(const ObjectId& id) const {
  const std::optional<Object> object = Object::find(*this, id);
  if (!object || object->type() != GIT_OBJECT_COMMIT) return std::nullopt;
  return parse_commit(*this, id, object->bytes());
}

Commit Repository::commit(const ObjectId& id) const {
  return parse_commit(*this, id, Object::read(*this, id, GIT_OBJECT_COMMIT).bytes());
}

}  // namespace ciplan::git
