#include "ecosystems/computed.h"

#include <algorithm>

#include "ecosystems/lookup.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

constexpr std::string_view top_mark = "\x01/";  // No path has this byte, and it parts no words.

// Only `*` and `?` are wildcards in these tools.
std::string as_our_glob(std::string_view folder, std::string_view pattern) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(pattern, '/')) {
    if (segment.empty() || segment == ".") continue;
    if (segment == "..") return join_path(escape_glob(folder), "**");
    std::string& glob = segments.emplace_back();
    for (const char byte : segment) {
      const bool is_wildcard = byte == '*' || byte == '?';
      if (byte != '*' || !glob.ends_with('*')) glob += is_wildcard ? std::string(1, byte) : escape_glob({&byte, 1});
    }
    if (segment == "**") glob = "**";
  }
  return join_path(escape_glob(folder), join(segments, "/"));
}

// `pattern` is what follows the path, from the first segment with a wildcard.
void add_found_path(const Tree& tree, Manifest& manifest, std::string path, std::string_view pattern, Requirement use) {
  const bool is_certain = use.certainty == Certainty::certain;
  const bool is_own = is_within(path, manifest.directory);
  const bool holds_package = is_within(manifest.directory, path);
  use.form = Requirement::Form::files;
  if (!holds_package && !is_in_tree(tree, path)) {
    std::string_view existing = path;
    while (!existing.empty() && !tree.has_folder(existing)) existing = parent_directory(existing);
    if (!is_within(manifest.directory, existing)) use.form = Requirement::Form::code;
    if (use.form == Requirement::Form::files && is_own) return;
    use.claims &= pattern.empty();
  } else if (holds_package || !pattern.empty()) {
    const bool says_what = pattern.find_first_not_of("*/") != std::string_view::npos;
    if (!is_certain && (is_own || (holds_package && !says_what))) return;
    use.glob = as_our_glob(path, pattern.empty() ? "**" : pattern);
    if (!is_valid_glob(use.glob)) use.glob = "**";
    use.claims &= !holds_package;
  }
  use.path = std::move(path);
  manifest.requirements.push_back(std::move(use));
}

}  // namespace

bool may_be_same(std::string_view one, std::string_view other) {
  if (one.find('*') == std::string_view::npos) std::swap(one, other);
  if (one.find('*') == std::string_view::npos) return one == other;
  const std::string_view head = one.substr(0, one.find('*'));
  const std::string_view tail = one.substr(one.rfind('*') + 1);
  if (other.find('*') != std::string_view::npos) {
    const std::string_view other_head = other.substr(0, other.find('*'));
    const std::string_view other_tail = other.substr(other.rfind('*') + 1);
    return (head.starts_with(other_head) || other_head.starts_with(head)) &&
           (tail.ends_with(other_tail) || other_tail.ends_with(tail));
  }
  if (!other.starts_with(head) || !other.ends_with(tail)) return false;
  size_t at = 0;
  for (const std::string_view part : split(one, '*')) {
    at = other.find(part, at);
    if (at == std::string_view::npos) return false;
    at += part.size();
  }
  return true;
}

bool is_valid_glob(const std::string& glob) {
  try {
    static_cast<void>(Glob(glob + '/'));
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string from_top(std::string_view directory) { return concat(top_mark, directory, directory.empty() ? "" : "/"); }

std::optional<std::string> follow_path(std::string_view directory, std::string_view written) {
  const size_t mark = written.rfind(top_mark);
  if (mark == std::string_view::npos) return local_path(directory, written);
  return local_path("", concat("./", written.substr(mark + top_mark.size())));
}

void add_named_path(const Tree& tree, Manifest& manifest, std::string_view written, Requirement use) {
  const std::string with_slashes = replace_all(written, "\\", "/");
  std::string_view text = with_slashes;
  const bool starts_anywhere = text.starts_with('*') && !text.starts_with("**") && !text.starts_with("*.");
  if (starts_anywhere) text.remove_prefix(std::min(text.find_first_not_of("*/"), text.size()));
  const size_t wildcard = text.find_first_of("*?");
  // Without a slash before the wildcard, this gives 0.
  const size_t fixed_length = wildcard == std::string_view::npos ? text.size() : text.rfind('/', wildcard) + 1;
  const std::string_view fixed = text.substr(0, fixed_length);
  const std::string_view pattern = text.substr(fixed_length);
  if (!starts_anywhere) {
    if (auto path = text.empty() ? std::nullopt : follow_path(manifest.directory, fixed))
      add_found_path(tree, manifest, std::move(*path), pattern, std::move(use));
    return;
  }
  use.certainty = Certainty::likely;
  use.claims = false;
  for (std::string_view start = manifest.directory; !fixed.empty(); start = parent_directory(start)) {
    const std::optional<std::string> path = local_path(start, fixed);
    if (path && is_in_tree(tree, *path)) add_found_path(tree, manifest, *path, pattern, use);
    if (start.empty()) break;
  }
}

}  // namespace ciplan::ecosystems
