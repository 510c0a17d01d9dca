#include "git/history/patch.h"

#include <algorithm>

#include "git/objects/handles.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

bool is_binary_content(std::string_view content) { return content.find('\0') != std::string_view::npos; }

std::string octal_digits(uint32_t number, size_t width) {
  std::string digits(width, '0');
  for (size_t at = width; at-- > 0; number >>= 3U) digits[at] = static_cast<char>('0' + (number & 7U));
  return digits;
}

std::string mode_digits(const FileVersion& version) { return octal_digits(static_cast<uint32_t>(version.mode), 6); }

// Unlike git, this also quotes a name with a space, which then needs no tab after it.
std::string patch_name(std::string_view side, std::string_view path) {
  std::string name(side);
  bool is_plain = true;
  for (const char letter : path) {
    const auto byte = static_cast<uint8_t>(letter);
    const bool is_escaped = byte < ' ' || byte > '~' || letter == '"' || letter == '\\';
    name += is_escaped ? '\\' + octal_digits(byte, 3) : std::string(1, letter);
    is_plain = is_plain && !is_escaped && letter != ' ';
  }
  return is_plain ? name : concat('"', name, '"');
}

// What follows the header in libgit2's patch: hunks of text, or a binary patch.
std::string patch_body(std::string_view before, std::string_view after, bool is_binary) {
  git_diff_options options = {};
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = is_binary ? GIT_DIFF_FORCE_BINARY | GIT_DIFF_SHOW_BINARY : GIT_DIFF_FORCE_TEXT;
  Owned<git_patch, git_patch_free> patch;
  check(git_patch_from_buffers(Out(patch), before.data(), before.size(), "file", after.data(), after.size(), "file",
                               &options),
        "compare two files");
  git_buf buffer = {};
  const Owned<git_buf, git_buf_dispose> owner(&buffer);
  check(git_patch_to_buf(&buffer, patch.get()), "write a patch");
  const std::string_view text(buffer.ptr, buffer.size);
  const size_t start = text.find(is_binary ? "\nGIT binary patch\n" : "\n@@ ");
  if (start == std::string_view::npos) throw Error(Exit::environment, "libgit2 wrote no patch for a changed file");
  return std::string(text.substr(start + 1));
}

// libgit2's header will not do: buffers have no modes, and it leaves a name's final space unquoted.
std::string patch_header(const FileEdit& edit) {
  const auto& [path, before, after] = edit;
  std::string header = concat("diff --git ", patch_name("a/", path), ' ', patch_name("b/", path), '\n');
  const bool keeps_mode = before && after && before->mode == after->mode;
  if (!before) {
    header += concat("new file mode ", mode_digits(*after), '\n');
  } else if (!after) {
    header += concat("deleted file mode ", mode_digits(*before), '\n');
  } else if (!keeps_mode) {
    header += concat("old mode ", mode_digits(*before), "\nnew mode ", mode_digits(*after), '\n');
  }
  // Also for a change of mode alone: without it, `git apply --3way` complains of a missing blob.
  return concat(header, "index ", before.value_or(FileVersion()).id.hex(), "..", after.value_or(FileVersion()).id.hex(),
                keeps_mode ? ' ' + mode_digits(*after) : "", '\n');
}

git_merge_file_input merge_input(std::string_view content) {
  git_merge_file_input input = {};
  git_merge_file_input_init(&input, GIT_MERGE_FILE_INPUT_VERSION);
  input.ptr = content.data();
  input.size = content.size();
  return input;
}

}  // namespace

std::optional<ObjectId> PatchMaker::merge(const ObjectId& ancestor, const ObjectId& ours, const ObjectId& theirs) {
  const std::array contents = {content(ancestor), content(ours), content(theirs)};
  if (std::ranges::any_of(contents, is_binary_content)) return std::nullopt;
  const std::array inputs = {merge_input(contents[0]), merge_input(contents[1]), merge_input(contents[2])};
  git_merge_file_result result = {};
  const Owned<git_merge_file_result, git_merge_file_result_free> owner(&result);
  check(git_merge_file(&result, &inputs.at(0), &inputs.at(1), &inputs.at(2), nullptr), "merge two files");
  if (result.automergeable == 0) return std::nullopt;
  std::string merged(result.ptr, result.ptr + result.len);
  git_oid oid = {};
  check(git_odb_hash(&oid, merged.data(), merged.size(), GIT_OBJECT_BLOB), "hash a merged file");
  return merged_.try_emplace(from_oid(oid), std::move(merged)).first->first;
}

std::string PatchMaker::patch(const std::vector<FileEdit>& edits) const {
  std::string text;
  for (const FileEdit& edit : edits) {
    // git has no form for a change of type but a deletion and then an addition.
    if (edit.before && edit.after &&
        (edit.before->mode == FileMode::symlink) != (edit.after->mode == FileMode::symlink)) {
      text += file_patch({edit.path, edit.before, std::nullopt});
      text += file_patch({edit.path, std::nullopt, edit.after});
    } else {
      text += file_patch(edit);
    }
  }
  return text;
}

std::string PatchMaker::content(const ObjectId& id) const {
  const auto found = merged_.find(id);
  return found != merged_.end() ? found->second : repository_.blob(id);
}

std::string PatchMaker::file_patch(const FileEdit& edit) const {
  std::string header = patch_header(edit);
  if (edit.before && edit.after && edit.before->id == edit.after->id) return header;
  const std::string before = edit.before ? content(edit.before->id) : "";
  const std::string after = edit.after ? content(edit.after->id) : "";
  if (before == after) return header;  // An empty file comes or goes.
  if (is_binary_content(before) || is_binary_content(after)) return header + patch_body(before, after, true);
  return concat(header, "--- ", edit.before ? patch_name("a/", edit.path) : "/dev/null", "\n+++ ",
                edit.after ? patch_name("b/", edit.path) : "/dev/null", '\n', patch_body(before, after, false));
}

}  // namespace ciplan::git
