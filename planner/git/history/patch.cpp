#include "git/history/patch.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "git/history/line_diff.h"
#include "git/objects/objects.h"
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

// Four bytes, filled up with zeros, give five digits.
std::string base85(std::string_view bytes) {
  constexpr std::string_view digits =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += 4) {
    uint32_t number = 0;
    for (size_t at = start; at < start + 4; ++at)
      number = (number << 8U) | (at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0U);
    for (uint32_t unit = 85 * 85 * 85 * 85; unit > 0; unit /= 85) text += digits[number / unit % 85];
  }
  return text;
}

// One side of a binary patch: the whole content, compressed, in lines that each start with a letter for their length.
std::string binary_hunk(std::string_view content) {
  constexpr std::string_view lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  uLong size = compressBound(static_cast<uLong>(content.size()));
  std::string compressed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(compressed.data()), &size, reinterpret_cast<const Bytef*>(content.data()),
               static_cast<uLong>(content.size())) != Z_OK)
    throw std::bad_alloc();
  compressed.resize(size);
  std::string text = concat("literal ", content.size(), '\n');
  for (size_t at = 0; at < compressed.size(); at += lengths.size()) {
    const std::string_view line = std::string_view(compressed).substr(at, lengths.size());
    text += concat(lengths[line.size() - 1], base85(line), '\n');
  }
  return text + '\n';
}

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

}  // namespace

std::optional<ObjectId> PatchMaker::merge(const ObjectId& ancestor, const ObjectId& ours, const ObjectId& theirs) {
  const std::array contents = {content(ancestor), content(ours), content(theirs)};
  if (std::ranges::any_of(contents, is_binary_content)) return std::nullopt;
  std::optional<std::string> merged = merge_lines(contents[0], contents[1], contents[2]);
  if (!merged) return std::nullopt;
  const ObjectId id = sha1({concat("blob ", merged->size(), '\0'), *merged});
  merged_.try_emplace(id, std::move(*merged));
  return id;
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
  if (is_binary_content(before) || is_binary_content(after))
    return concat(header, "GIT binary patch\n", binary_hunk(after), binary_hunk(before));
  return concat(header, "--- ", edit.before ? patch_name("a/", edit.path) : "/dev/null", "\n+++ ",
                edit.after ? patch_name("b/", edit.path) : "/dev/null", '\n', unified_hunks(before, after));
}

}  // namespace ciplan::git
