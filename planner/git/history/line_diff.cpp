#include "git/history/line_diff.h"

#include <algorithm>
#include <span>
#include <vector>

#include "support/text.h"

namespace ciplan::git {
namespace {

using Lines = std::vector<std::string_view>;  // Each with its line feed, if it has one.

constexpr size_t context_lines = 3;

// The lines from `begin` to `end` give way to `added`.
struct LineEdit {
  size_t begin;
  size_t end;
  std::span<const std::string_view> added;

  bool operator==(const LineEdit& other) const {
    return begin == other.begin && end == other.end && std::ranges::equal(added, other.added);
  }
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

struct Changes {
  std::vector<bool> is_removed;  // By old line.
  std::vector<bool> is_added;    // By new line.
};

// Myers's search for the fewest changes. A path of `count` changes, `added` of them additions, ends at the old line
// `furthest[count][added]`, having passed every equal line that it could. Each row follows from the one before it, by
// one more removal or addition, until a path ends both texts. The changes are then read off backwards. Memory grows
// with the square of the changes, so past a limit there is no result.
std::optional<Changes> fewest_changes(const Lines& before, const Lines& after) {
  constexpr size_t most_changes = 4000;
  std::vector<std::vector<size_t>> furthest;
  const auto ends_in_addition = [&](size_t count, size_t added) {
    return added == count || (added > 0 && furthest[count - 1][added - 1] > furthest[count - 1][added]);
  };
  const auto new_line = [](size_t old_line, size_t count, size_t added) { return old_line + added - (count - added); };
  const auto changes_on_path = [&](size_t count, size_t added) {
    Changes changes = {std::vector<bool>(before.size()), std::vector<bool>(after.size())};
    for (; count > 0; --count) {
      if (ends_in_addition(count, added)) {
        --added;
        changes.is_added[new_line(furthest[count - 1][added], count - 1, added)] = true;
      } else {
        changes.is_removed[furthest[count - 1][added]] = true;
      }
    }
    return changes;
  };
  for (size_t count = 0; count <= most_changes; ++count) {
    furthest.emplace_back(count + 1);
    for (size_t added = 0; added <= count; ++added) {
      size_t& old_at = furthest[count][added];
      if (count > 0)
        old_at = ends_in_addition(count, added) ? furthest[count - 1][added - 1] : furthest[count - 1][added] + 1;
      size_t new_at = new_line(old_at, count, added);
      for (; old_at < before.size() && new_at < after.size() && before[old_at] == after[new_at]; ++new_at) ++old_at;
      if (old_at == before.size() && new_at == after.size()) return changes_on_path(count, added);
    }
  }
  return std::nullopt;
}

// Where lines repeat, a run of changed ones could stand at several places. It is put at the last, so that an edit which
// both sides of a merge have made is seen as one, and not made twice.
void slide_down(std::vector<bool>& is_changed, const Lines& lines) {
  for (size_t begin = 0, end = 0; end < lines.size(); ++end) {
    if (is_changed[end]) continue;
    if (begin < end && lines[begin] == lines[end]) {
      is_changed[begin++] = false;
      is_changed[end] = true;
    } else {
      begin = end + 1;
    }
  }
}

// In order, with an unchanged line between any two.
std::vector<LineEdit> edits_between(const Lines& before, const Lines& after) {
  std::optional<Changes> changes = fewest_changes(before, after);
  if (!changes) return {{0, before.size(), after}};
  auto& [is_removed, is_added] = *changes;
  slide_down(is_removed, before);
  slide_down(is_added, after);

  std::vector<LineEdit> edits;
  for (size_t old_at = 0, new_at = 0; old_at < before.size() || new_at < after.size(); ++old_at, ++new_at) {
    const size_t old_begin = old_at;
    const size_t new_begin = new_at;
    while (old_at < before.size() && is_removed[old_at]) ++old_at;
    while (new_at < after.size() && is_added[new_at]) ++new_at;
    if (old_at > old_begin || new_at > new_begin)
      edits.push_back({old_begin, old_at, std::span(after).subspan(new_begin, new_at - new_begin)});
  }
  return edits;
}

std::span<const std::string_view> lines_between(const Lines& lines, size_t begin, size_t end) {
  return std::span(lines).subspan(begin, end - begin);
}

std::string marked_lines(char mark, std::span<const std::string_view> lines) {
  std::string text;
  for (const std::string_view line : lines)
    text += concat(mark, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  return text;
}

// An empty range is named by the line before it.
std::string hunk_range(size_t begin, size_t count) {
  return count == 1 ? concat(begin + 1) : concat(count == 0 ? begin : begin + 1, ',', count);
}

}  // namespace

std::string unified_hunks(std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  const std::vector<LineEdit> edits = edits_between(old_lines, new_lines);
  std::string text;
  size_t added = 0;
  size_t removed = 0;
  for (auto edit = edits.begin(); edit != edits.end();) {
    const size_t old_begin = edit->begin - std::min(edit->begin, context_lines);
    const size_t new_begin = old_begin + added - removed;
    std::string body;
    size_t at = old_begin;
    for (; edit != edits.end() && edit->begin <= at + (2 * context_lines); ++edit) {
      body += marked_lines(' ', lines_between(old_lines, at, edit->begin));
      body += marked_lines('-', lines_between(old_lines, edit->begin, edit->end));
      body += marked_lines('+', edit->added);
      added += edit->added.size();
      removed += edit->end - edit->begin;
      at = edit->end;
    }
    const size_t old_end = std::min(at + context_lines, old_lines.size());
    const size_t new_end = old_end + added - removed;
    text += concat("@@ -", hunk_range(old_begin, old_end - old_begin), " +", hunk_range(new_begin, new_end - new_begin),
                   " @@\n", body, marked_lines(' ', lines_between(old_lines, at, old_end)));
  }
  return text;
}

std::optional<std::string> merge_lines(std::string_view ancestor, std::string_view ours, std::string_view theirs) {
  const Lines old_lines = lines_of(ancestor);
  const Lines our_lines = lines_of(ours);
  const Lines their_lines = lines_of(theirs);
  std::vector<LineEdit> edits;
  std::ranges::merge(edits_between(old_lines, our_lines), edits_between(old_lines, their_lines),
                     std::back_inserter(edits), {}, &LineEdit::begin, &LineEdit::begin);
  edits.erase(std::ranges::unique(edits).begin(), edits.end());
  const auto touch = [](const LineEdit& first, const LineEdit& second) { return second.begin <= first.end; };
  if (std::ranges::adjacent_find(edits, touch) != edits.end()) return std::nullopt;

  std::string merged;
  size_t at = 0;
  for (const LineEdit& edit : edits) {
    for (const std::string_view line : lines_between(old_lines, at, edit.begin)) merged += line;
    for (const std::string_view line : edit.added) merged += line;
    at = edit.end;
  }
  for (const std::string_view line : lines_between(old_lines, at, old_lines.size())) merged += line;
  return merged;
}

}  // namespace ciplan::git
