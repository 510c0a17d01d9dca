#include "engine/release/sibling_edits.h"

#include <doctest/doctest.h>

#include "engine/line_fixture.h"

namespace ciplan::testing {
namespace {

// Each character stands for a part of the file that merges on its own.
std::optional<ObjectId> merge_characters(const ObjectId& ancestor, const ObjectId& ours, const ObjectId& theirs) {
  ObjectId merged = ours;
  for (size_t at = 0; at < merged.bytes.size(); ++at) {
    if (theirs.bytes[at] == ancestor.bytes[at] || theirs.bytes[at] == ours.bytes[at]) continue;
    if (ours.bytes[at] != ancestor.bytes[at]) return std::nullopt;
    merged.bytes[at] = theirs.bytes[at];
  }
  return merged;
}

std::string edits_of(const std::string& base, const std::string& head, const std::string& keys = two_roots) {
  const Map map = map_of_lines(keys);
  const SiblingEdits result =
      edit_siblings(map, read_line_roots(map, roots_of_words(base), roots_of_words(head)), merge_characters);
  const auto word = [](const std::optional<FileVersion>& file) {
    return file ? text_of_id(file->id) + (file->mode == FileMode::executable ? "*" : "") : "";
  };
  Names parts;
  for (const FileEdit& edit : result.edits)
    parts.push_back(concat(edit.path, '=', word(edit.before), '>', word(edit.after)));
  for (const Problem& problem : result.left_out) parts.push_back(problem.message);
  return join(parts, "; ");
}

TEST_CASE("a change is carried to the siblings in both directions") {
  CHECK(edits_of("a/x=1 b/x=1 a/y=1 b/y=1", "a/x=2* b/x=1 a/y=1 b/z=1") == "a/y=1>; a/z=>1; b/x=1>2*");
  CHECK(edits_of("a/x=1 b/x=1", "a/x=2 b/x=1", "root: {R: b, A: a}").empty());
  CHECK(edits_of("", "new/x=1", "root: {A: a, C: new}").empty());
  CHECK(edits_of("", "a/1.0.0.md=1", "root: {A: a, B: b}, release: {tag: 'v{version}', notes: '{root}/{version}.md'}")
            .empty());
}

TEST_CASE("what a sibling already has is not carried") {
  CHECK(edits_of("a/x=1 b/x=1", "a/x=2 b/x=2").empty());
  CHECK(edits_of("a/x=11 b/x=11", "a/x=22 b/x=21") == "b/x=21>22");
  CHECK(edits_of("a/x=11 b/x=11", "a/x=21 b/x=12") == "a/x=21>22; b/x=12>22");
  CHECK(edits_of("a/x=1a b/x=2b", "a/x=2a b/x=2b").empty());
  CHECK(edits_of("a/x=1a b/x=1b", "a/x=2a b/x=2b").empty());
}

TEST_CASE("a file that already differed is merged") {
  CHECK(edits_of("a/x=1a b/x=1b*", "a/x=2a b/x=1b*") == "b/x=1b*>2b*");
  CHECK(edits_of("a/x=a b/x=b", "a/x=a* b/x=b") == "b/x=b>b*");
}

TEST_CASE("each file that is left out has its reason") {
  CHECK(edits_of("a/x=1 b/x=2", "a/x=3 b/x=2") ==
        "left out b/x: it differs, and the change does not merge cleanly (from A)");
  CHECK(edits_of("a/x=1", "a/x=2") == "left out b/x: there is no such file (from A)");
  CHECK(edits_of("a/x=1 b/x=2", "b/x=2") == "left out b/x: it is not the same as the file that was deleted (from A)");
  CHECK(edits_of("b/x=2", "a/x=1 b/x=2") == "left out b/x: another file has that name (from A)");
  CHECK(edits_of("a/x=1a@ b/x=1b@", "a/x=2a@ b/x=1b@") ==
        "left out b/x: it differs, and a symlink cannot be merged (from A)");
  CHECK(edits_of("a/x=1^ b/x=1^", "a/x=2^ b/x=1^") == "left out b/x: it is a submodule (from A)");
  CHECK(edits_of("a/x=11a b/x=11b", "a/x=21a b/x=12b") ==
        "left out a/x: it already differed, and was changed too (from B); "
        "left out b/x: it already differed, and was changed too (from A)");
}

TEST_CASE("an addition needs room") {
  CHECK(edits_of("a/x=1 b/x=1 a/y/z=1 b/y/z=1", "a/x/z=1 b/x=1 a/y=1 b/y/z=1") == "b/x=1>; b/x/z=>1; b/y=>1; b/y/z=1>");
  CHECK(edits_of("b/x=1", "a/x/y=1 b/x=1") == "left out b/x/y: a file or a directory is in its way");
  CHECK(edits_of("b/x/y=1 b/x.c=1", "a/x=1 b/x/y=1 b/x.c=1") == "left out b/x: a file or a directory is in its way");
  CHECK(edits_of("", "a/x=1", "root: {R: b/x/old, A: a, B: b}") == "left out b/x: a file or a directory is in its way");
}

TEST_CASE("a third line gets one edit for a file") {
  const std::string same = "a/x=11 b/x=11 c/x=11";
  CHECK(edits_of(same, "a/x=22 b/x=22 c/x=11", three_roots) == "c/x=11>22");
  CHECK(edits_of(same, "a/x=21 b/x=12 c/x=11", three_roots) == "a/x=21>22; b/x=12>22; c/x=11>22");
  CHECK(edits_of(same, "a/x=21 b/x=31 c/x=11", three_roots).starts_with("left out a/x"));
  CHECK(edits_of("a/x=a b/x=1 c/x=1", "a/x=b b/x=2 c/x=1", three_roots).starts_with("c/x=1>2; left out"));
}

}  // namespace
}  // namespace ciplan::testing
