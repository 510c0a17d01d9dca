// Each entry gets a digest of itself and of the names of its edges. Entries are then numbered by that digest, so that
// two files which differ only in order or in where a package lies give one graph, and `digest_reachable` folds the
// digests over its cycles in one pass. A cause is found by walking both versions side by side, along the edges whose
// digests differ, to the nearest entry that differs itself.
#include "ecosystems/closures.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "support/graph.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Digest digest_entry(const Lockfile& lockfile, const Lockfile::Entry& entry) {
  Sha256 hash;
  hash.text(entry.name).text(entry.version).text(entry.extra).text(entry.local.value_or("")).bytes(entry.content);
  for (const Lockfile::Edge& edge : entry.edges) {
    const Lockfile::Entry& target = lockfile.entries[edge.to];
    hash.text(edge.name).text(edge.of_extra).text(edge.condition).number(static_cast<uint32_t>(edge.purpose));
    hash.text(target.name).text(target.version).text(target.extra).bytes(target.content);
  }
  return hash.digest();
}

std::vector<Digest> digest_closures(const Lockfile& lockfile) {
  const size_t size = lockfile.entries.size();
  std::vector<Digest> own;
  own.reserve(size);
  for (const Lockfile::Entry& entry : lockfile.entries) own.push_back(digest_entry(lockfile, entry));
  std::vector<uint32_t> order(size);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](uint32_t entry) -> const Digest& { return own[entry]; });
  std::vector<uint32_t> number(size);
  for (uint32_t at = 0; at < size; ++at) number[order[at]] = at;

  std::vector<Graph::Edge> renumbered;
  for (uint32_t entry = 0; entry < size; ++entry) {
    for (const Lockfile::Edge& edge : lockfile.entries[entry].edges)
      renumbered.push_back({number[entry], number[edge.to]});
  }
  std::ranges::sort(own);
  const std::vector<Digest> reachable = digest_reachable(Graph(size, renumbered), own);
  for (uint32_t entry = 0; entry < size; ++entry) own[entry] = reachable[number[entry]];
  return own;
}

std::vector<bool> entries_in_use(const Lockfile& lockfile) {
  std::vector<bool> used(lockfile.entries.size());
  std::vector<uint32_t> waiting;
  waiting.reserve(lockfile.members.size());
  for (const auto& [key, entry] : lockfile.members) waiting.push_back(entry);
  if (lockfile.root) waiting.push_back(*lockfile.root);
  while (!waiting.empty()) {
    const uint32_t entry = waiting.back();
    waiting.pop_back();
    if (used[entry]) continue;
    used[entry] = true;
    for (const Lockfile::Edge& edge : lockfile.entries[entry].edges) waiting.push_back(edge.to);
  }
  return used;
}

// A requirement that the lockfile has no descriptor for stands for every entry of its name.
void add_required_edges(const Manifest& dependent, uint32_t entry, Lockfile& lockfile) {
  for (const Requirement& requirement : dependent.requirements) {
    auto found = lockfile.by_descriptor.find(requirement.descriptor);
    if (found == lockfile.by_descriptor.end()) found = lockfile.by_descriptor.find(requirement.name);
    if (found == lockfile.by_descriptor.end()) continue;
    for (const uint32_t to : found->second) {
      if (entry != lockfile.root || !lockfile.entries[to].local)
        lockfile.entries[entry].edges.push_back({requirement.name, to, requirement.purpose});
    }
  }
}

std::string entry_label(const Lockfile::Entry& entry) {
  return entry.version.empty() ? entry.name : concat(entry.name, ' ', entry.version);
}

}  // namespace

std::optional<Closures> Closures::read(const SourceFile& file) {
  std::optional<Lockfile> lockfile = read_lockfile(file);
  if (!lockfile) return std::nullopt;
  return Closures(file.name, std::move(*lockfile));
}

Closures Closures::with_requirements_of(const Manifest& root, const std::vector<const Manifest*>& members) const {
  Lockfile lockfile = lockfile_;
  for (const Manifest* member : members) {
    if (lockfile.members.contains(member->directory)) continue;
    const uint32_t entry = lockfile.add({.name = member->name, .local = member->directory});
    lockfile.members.emplace(member->directory, entry);
    if (!member->name.empty()) lockfile.by_descriptor[member->name].push_back(entry);
  }
  for (const Manifest* member : members) add_required_edges(*member, lockfile.members.at(member->directory), lockfile);
  lockfile.root = lockfile.add({"."});
  add_required_edges(root, *lockfile.root, lockfile);
  return {path_, std::move(lockfile)};
}

Closures::Closures(std::string path, Lockfile lockfile) : path_(std::move(path)), lockfile_(std::move(lockfile)) {
  for (Lockfile::Entry& entry : lockfile_.entries) {
    std::ranges::stable_sort(entry.edges, {}, [&](const Lockfile::Edge& edge) {
      return std::tie(edge.name, edge.of_extra, edge.purpose, lockfile_.entries[edge.to].version);
    });
  }
  digests_ = digest_closures(lockfile_);
  const std::vector<bool> used = entries_in_use(lockfile_);
  std::set<Digest> loose;
  for (size_t entry = 0; entry < used.size(); ++entry) {
    if (!used[entry] && !lockfile_.entries[entry].local) loose.insert(digests_[entry]);
  }
  Sha256 hash;
  hash.bytes(lockfile_.settings).bytes(lockfile_.root ? digests_[*lockfile_.root] : Digest{});
  for (const Digest& digest : loose) hash.bytes(digest);
  shared_ = hash.digest();
}

std::optional<uint32_t> Closures::entry_of(const Manifest& member) const {
  const auto found = lockfile_.members.find(member_key(lockfile_, member));
  return found == lockfile_.members.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Digest> Closures::of(const Manifest& member) const {
  const std::optional<uint32_t> entry = entry_of(member);
  return entry ? std::optional(digests_[*entry]) : std::nullopt;
}

std::optional<std::string> LockfileChange::cause_for(const Manifest& member) {
  const std::string in_file = " in " + after_.path_;
  const std::optional<uint32_t> old_entry = before_.entry_of(member);
  const std::optional<uint32_t> new_entry = after_.entry_of(member);
  if (!new_entry) return "it is not listed" + in_file;
  if (!old_entry) return "it is new" + in_file;
  if (before_.of(member) != after_.of(member)) return search({*old_entry, *new_entry}) + in_file;
  if (before_.shared_ == after_.shared_) return std::nullopt;
  const std::optional<uint32_t> old_root = before_.lockfile_.root;
  const std::optional<uint32_t> new_root = after_.lockfile_.root;
  if (old_root && new_root && before_.digests_[*old_root] != after_.digests_[*new_root]) {
    return concat(search({*old_root, *new_root}), in_file, ", for the workspace's root");
  }
  return "what the whole workspace shares changed" + in_file;
}

// The cause if an edge was added, removed or leads to another version. The other edges that differ go to `differing`.
std::optional<std::string> LockfileChange::compare_edges(Pair pair, std::vector<Pair>& differing) const {
  const auto edges_of = [](const Closures& side, uint32_t entry) {
    std::multimap<std::pair<std::string_view, Digest>, uint32_t> edges;
    for (const Lockfile::Edge& edge : side.lockfile_.entries[entry].edges) {
      edges.insert({{edge.name, side.digests_[edge.to]}, edge.to});
    }
    return edges;
  };
  const auto old_edges = edges_of(before_, pair.first);
  const auto new_edges = edges_of(after_, pair.second);
  std::multimap<std::string_view, uint32_t> gone;
  std::set<std::string_view> paired;
  for (const auto& [key, entry] : old_edges) {
    if (!new_edges.contains(key)) gone.emplace(key.first, entry);
  }
  for (const auto& [key, entry] : new_edges) {
    if (old_edges.contains(key)) continue;
    const Lockfile::Entry& now = after_.lockfile_.entries[entry];
    const auto [first, last] = gone.equal_range(key.first);
    if (first == last) return entry_label(now) + " added";
    const auto same = std::find_if(first, last, [&](const auto& old) {
      return entry_label(before_.lockfile_.entries[old.second]) == entry_label(now);
    });
    if (same == last) {
      const Lockfile::Entry& was = before_.lockfile_.entries[first->second];
      return concat(entry_label(was), " to ",
                    was.name == now.name && !now.version.empty() ? now.version : entry_label(now));
    }
    differing.emplace_back(same->second, entry);
    paired.insert(key.first);
  }
  for (const auto& [name, entry] : gone) {
    if (!paired.contains(name)) return entry_label(before_.lockfile_.entries[entry]) + " removed";
  }
  return std::nullopt;
}

std::string LockfileChange::search(Pair start) {
  std::vector<Pair> waiting = {start};
  std::map<Pair, Pair> came_from = {{start, start}};
  std::optional<std::string> cause;
  Pair at = start;
  for (size_t next = 0; next < waiting.size() && !cause; ++next) {
    at = waiting[next];
    std::vector<Pair> differing;
    cause = known_.contains(at) ? known_.at(at) : compare_edges(at, differing);
    for (const Pair& pair : differing) {
      if (came_from.emplace(pair, at).second) waiting.push_back(pair);
    }
  }
  if (!cause) {
    // No version differs, so it is a checksum, a patch or a condition.
    const auto changed = std::ranges::find_if(waiting, [&](Pair pair) {
      return before_.lockfile_.entries[pair.first].content != after_.lockfile_.entries[pair.second].content;
    });
    if (changed != waiting.end()) at = *changed;
    cause = entry_label(after_.lockfile_.entries[at.second]) + " changed";
  }
  for (; at != start; at = came_from.at(at)) known_[at] = *cause;
  return known_[start] = *cause;
}

}  // namespace ciplan::ecosystems
