// The manifest readers say where in the head each inherited entry stands. The keys that lead to that place then find
// the entry in any other version of its file, so no other commit's manifests are surveyed.
#include "app/steps/inheritance.h"

#include "ecosystems/closures.h"
#include "ecosystems/document.h"
#include "formats/json.h"
#include "git/links/symlinks.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

using InheritorsByPlace = std::map<std::pair<uint32_t, uint32_t>, std::vector<std::string>>;
using KeyVisitor = std::function<void(const std::vector<std::string>& keys, Place place)>;

std::map<std::string, InheritorsByPlace> inheritors_by_file(const std::vector<discover::Project>& projects) {
  std::map<std::string, InheritorsByPlace> inheritors;
  for (const discover::Project& project : projects) {
    if (!project.workspace) continue;
    const ecosystems::Manifest& root = projects[*project.workspace].manifest;
    const auto add = [&](const auto& entry) {
      inheritors[entry.file][{entry.place.line, entry.place.column}].push_back(project.manifest.path);
    };
    if (project.manifest.inherits_version && root.workspace_version) add(*root.workspace_version);
    for (const ecosystems::Requirement& requirement : project.manifest.requirements) {
      const auto entry = root.inheritable.find(requirement.inherits);
      if (entry != root.inheritable.end() && requirement.purpose != ecosystems::Purpose::test) add(entry->second);
    }
  }
  return inheritors;
}

void visit_keys(const Value& table, std::vector<std::string>& keys, const KeyVisitor& visit) {
  if (!table.is_mapping()) return;
  for (const Value& item : table.items) {
    keys.push_back(item.key);
    visit(keys, item.key_place);
    visit_keys(item, keys, visit);
    keys.pop_back();
  }
}

// A file that is absent or malformed has no entries.
Value document_in_tree(const git::Repository& repository, const ObjectId& tree, const std::string& path) {
  const std::optional<git::FileAtPath> file = git::read_file_at(repository, tree, path);
  try {
    return file ? ecosystems::Document(SourceFile{path, decode_text(file->content)}).top() : Value();
  } catch (const Error&) {
    return {};
  }
}

const Value& value_at_keys(const Value& document, const std::vector<std::string>& keys) {
  const Value* value = &document;
  for (const std::string& key : keys) value = &(*value)[key];
  return *value;
}

// Neither the order of a table's keys counts, nor quotes around a number.
bool is_same_entry(const Value& one, const Value& other) {
  if (one.is_null() != other.is_null() || one.text != other.text || one.items.size() != other.items.size())
    return false;
  if (!one.is_mapping()) return std::ranges::equal(one.items, other.items, is_same_entry);
  return std::ranges::all_of(one.items, [&](const Value& item) { return is_same_entry(item, other[item.key]); });
}

std::string entry_text(const Value& entry) {
  if (entry.is_null()) return "nothing";
  return shorten(entry.is_scalar() ? entry.text : json_text(entry, JsonLayout::spaced), 80);
}

}  // namespace

std::vector<InheritedChange> Inheritance::changes(const ChangedPaths& changed, const ObjectId& before,
                                                  const ObjectId& after) const {
  std::vector<InheritedChange> found;
  for (const ChangedPath& path : changed) {
    if (entries_.contains(path.path)) compare(path.path, before, after, found);
    if (programs_.contains(path.path)) compare_locked(path.path, before, after, found);
  }
  return found;
}

std::vector<std::string> Inheritance::files() const {
  std::vector<std::string> paths;
  paths.reserve(entries_.size() + programs_.size());
  for (const auto& [path, entries] : entries_) paths.push_back(path);
  for (const auto& [path, programs] : programs_) paths.push_back(path);
  return paths;
}

Inheritance::Inheritance(const git::Repository& repository, const Tree& head, const discover::Discovered& found)
    : repository_(repository) {
  const std::vector<discover::Project>& projects = found.survey.projects;
  for (const discover::Resolution& resolution : found.resolutions) {
    for (const discover::Resolution::Reader& reader : resolution.readers) {
      if (resolution.kind == discover::Resolution::Kind::lockfile && reader.member &&
          projects[*reader.member].manifest.links_program)
        programs_[resolution.paths[0]].push_back(&projects[*reader.member].manifest);
    }
  }
  std::vector<std::string> unread;
  for (const discover::Project& project : projects) {
    if (!project.manifest.errors.empty()) unread.push_back(printable(project.manifest.path));
  }
  if (!unread.empty()) {
    warning_ = {concat("what packages inherit from their workspace may be missed, since ", join_some(unread, 3),
                       " cannot be read"),
                repository_.is_partial() ? "clone without a filter" : "see 'ciplan check'"};
  }
  for (const auto& file : inheritors_by_file(projects)) {
    std::vector<std::string> above;
    visit_keys(ecosystems::Document(head, file.first).top(), above,
               [&](const std::vector<std::string>& keys, Place place) {
                 const auto inheritors = file.second.find({place.line, place.column});
                 if (inheritors != file.second.end()) entries_[file.first].push_back({keys, inheritors->second});
               });
  }
}

void Inheritance::compare_locked(const std::string& file, const ObjectId& before, const ObjectId& after,
                                 std::vector<InheritedChange>& changes) const {
  const auto read = [&](const ObjectId& tree) -> std::optional<ecosystems::Closures> {
    try {
      const std::optional<git::FileAtPath> text = git::read_file_at(repository_, tree, file);
      return text ? ecosystems::Closures::read({file, decode_text(text->content)}) : std::nullopt;
    } catch (const git::NotFetched&) {
      return std::nullopt;
    }
  };
  const std::optional<ecosystems::Closures> was = read(before);
  const std::optional<ecosystems::Closures> is = read(after);
  std::optional<ecosystems::LockfileChange> edit;
  if (was && is) edit.emplace(*was, *is);
  for (const ecosystems::Manifest* program : programs_.at(file)) {
    if (edit && was->of(*program) && was->of(*program) == is->of(*program)) continue;
    const std::string cause = edit ? edit->cause_for(*program).value_or("") : "";
    // The file is named again with the cause.
    const size_t place = cause.find(" in " + file);
    changes.push_back({file,
                       place == std::string::npos ? "what it is built with may have changed" : cause.substr(0, place),
                       {program->path}});
  }
}

void Inheritance::compare(const std::string& file, const ObjectId& before, const ObjectId& after,
                          std::vector<InheritedChange>& changes) const {
  try {
    const Value old_document = document_in_tree(repository_, before, file);
    const Value new_document = document_in_tree(repository_, after, file);
    for (const Entry& entry : entries_.at(file)) {
      const Value& was = value_at_keys(old_document, entry.keys);
      const Value& is = value_at_keys(new_document, entry.keys);
      if (is_same_entry(was, is)) continue;
      changes.push_back(
          {file, concat(entry.keys.back(), " went from ", entry_text(was), " to ", entry_text(is)), entry.inheritors});
    }
  } catch (const git::NotFetched&) {
    for (const Entry& entry : entries_.at(file))
      changes.push_back({file, "this partial clone cannot tell what changed", entry.inheritors});
  }
}

}  // namespace ciplan::app
