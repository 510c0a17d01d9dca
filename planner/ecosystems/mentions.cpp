// A path in code is a base and some parts: `join(ROOT, "docs", name)`, `ROOT / "docs" / name`, `ROOT.join("docs")` and
// `${ROOT}/docs/${name}` all give "docs/*" from the base ROOT. What the base holds is not known, so its words decide
// where the path may start: see `start_after`.
#include "ecosystems/mentions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <span>

#include "ecosystems/manifest.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

using Start = Reference::Start;
using WordList = std::initializer_list<std::string_view>;

constexpr size_t longest_mention = 400;
constexpr size_t longest_base = 16;  // In tokens.

bool is_letter_or_digit(char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0; }

bool holds_any(std::string_view text, WordList words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

bool is_one_of(const Token& token, WordList words) {
  return token.kind == Token::Kind::word && std::ranges::find(words, token.text) != words.end();
}

bool is_constant_name(std::string_view word) {
  const auto fits = [](char byte) { return (byte >= 'A' && byte <= 'Z') || byte == '_'; };
  return word.size() > 2 && std::ranges::all_of(word, fits);
}

bool joins_paths(const Token& callee) {
  return is_one_of(callee, {"join", "resolve", "Join", "joinpath", "Path", "PurePath", "PathBuf", "Paths", "Combine",
                            "File", "concat"});
}

bool starts_program(const Token& callee) {
  return is_one_of(callee, {"$", "exec", "execSync", "execFile", "execFileSync", "execa", "execaSync", "spawn",
                            "spawnSync", "x", "Command", "Popen", "check_call", "check_output", "system", "run"});
}

// The length of the placeholder, or of the foreign piece of a glob, that starts the text. 0 if none does.
size_t computed_length(std::string_view text, bool is_glob) {
  const auto through = [&](char last) { return std::min(text.find(last), text.size() - 1) + 1; };
  const char next = text.size() > 1 ? text[1] : ' ';
  if (next == '(' && std::string_view("$@!+?*%").find(text[0]) != std::string_view::npos) return through(')');
  if ((text[0] == '$' || text[0] == '#') && next == '{') return through('}');
  if (text[0] == '{') return text.substr(0, through('}')).find(',') == std::string_view::npos ? through('}') : 0;
  if (text[0] == '[' && is_glob) return through(']');
  if (text[0] == '<' && text.starts_with("<rootDir>")) return through('>');
  if (text[0] == '%') return next == 's' || next == 'd' || next == 'v' ? 2 : 0;
  if (text[0] != '$') return 0;
  size_t length = 1;
  while (length < text.size() && (is_letter_or_digit(text[length]) || text[length] == '_' || text[length] == '$'))
    ++length;
  return length;
}

// Where a path starts that follows this base. Nothing if that is outside the repository.
std::optional<Start> start_after(std::string_view base, bool uses_own_location) {
  const std::string words = replace_all(lowercase(base), "template", "");
  if (holds_any(words, {"tmp", "temp", "home", "cache", "out_dir", "outdir", "url"}) && !holds_any(words, {"meta"}))
    return std::nullopt;
  if (holds_any(words, {"cwd", "projectroot", "<rootdir>", "manifest_dir"})) return Start::file_or_root;
  if (uses_own_location) return Start::above;
  const bool is_named_for_it = holds_any(words, {"root", "repo", "workspace", "top"});
  if (is_named_for_it && base.find_first_of("${") == 0) return Start::above;
  return is_named_for_it || is_constant_name(base) ? Start::above_in_test : Start::file_or_root;
}

// `base` is the code that the path follows, if any.
void add_mention(std::string_view written, std::string_view base, bool uses_own_location, Wording wording,
                 Reference mention, References& references) {
  if (written.empty() || written.size() > longest_mention || written[0] == '!' || written[0] == '-') return;
  const size_t leading = computed_length(written, false);
  if (leading != 0) base = written.substr(0, leading);
  std::string path = with_wildcards(written.substr(leading));
  if (leading != 0 && !path.starts_with('/')) return;
  if (path.starts_with('/') && (!base.empty() || path.starts_with("/.."))) path.erase(0, 1);
  if (path.starts_with('/') || path.find_first_of(":<>|\"'^") != std::string::npos) return;
  const bool is_relative = is_relative_path(path);
  if (!is_relative && (wording == Wording::prose || std::ranges::none_of(path, is_letter_or_digit))) return;
  if (wording == Wording::code && base.empty() && path.find_first_of("/.") == std::string::npos) return;
  if (!base.empty()) {
    const std::optional<Start> start = start_after(base, uses_own_location);
    if (!start) return;
    mention.start = is_relative ? Start::file_or_root : *start;
  }
  mention.target = std::move(path);
  references.push_back(std::move(mention));
}

class PathFinder {
 public:
  PathFinder(const SourceFile& file, const std::vector<Token>& tokens, std::vector<bool> is_taken,
             References& references)
      : file_(file),
        tokens_(tokens),
        is_taken_(std::move(is_taken)),
        wording_(is_settings_file(file.name) ? Wording::settings : Wording::code),
        references_(references) {
    is_taken_.resize(tokens.size());
  }

  void run() {
    std::vector<size_t> open;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (token.kind == Token::Kind::mark) {
        if (token.opens()) open.push_back(at);
        if (token.closes() && !open.empty()) open.pop_back();
      } else if (token.is_string() && !is_taken_[at]) {
        read_string(at, open);
      }
    }
  }

 private:
  struct Path {
    std::string text = {};
    std::string_view base = {};
    size_t end = 0;  // The token after it.
    bool is_joined = false;
  };

  [[nodiscard]] const Token& token(size_t at) const {
    static const Token nothing = {Token::Kind::mark, "", 0};
    return at < tokens_.size() ? tokens_[at] : nothing;
  }

  // The function that is called with the bracket at `open`: `f(`, `f!(`, `F::new(` or `Paths.get(`.
  [[nodiscard]] const Token& callee(size_t open) const {
    if (token(open - 1).is("!")) return token(open - 2);
    if (token(open - 1).is("get") && token(open - 3).is("Paths")) return token(open - 3);
    return is_one_of(token(open - 1), {"new", "from"}) ? token(open - 4) : token(open - 1);
  }

  void read_string(size_t at, const std::vector<size_t>& open) {
    const Token& first = tokens_[at];
    const bool is_listed = open.size() > 1 && token(open.back()).is("[") && open.back() + 1 == at;
    const size_t call = open.empty() ? 0 : open[open.size() - (is_listed ? 2 : 1)];
    const bool is_argument = !open.empty() && token(call).is("(");
    const bool is_first_argument = is_argument && call + (is_listed ? 2 : 1) == at;
    const bool is_command = token(at - 1).is("$") || (is_first_argument && starts_program(callee(call)));
    if (is_command || first.text.find_first_of(" =\n") != std::string_view::npos) {
      if (!is_command && (first.text.size() > longest_mention || first.text.find('\n') != std::string_view::npos))
        return;
      // In a sentence, only what is plainly a path counts.
      const bool is_sentence = !is_command && wording_ == Wording::code && !first.text.starts_with("cargo:");
      add_paths_in_words(first.text, first.offset, is_sentence ? Wording::prose : Wording::settings,
                         Start::file_or_root, references_);
      if (is_command || first.text.find("${") == std::string_view::npos) return;
    }
    if (wording_ == Wording::settings && !first.text.empty() && !is_relative_path(first.text))
      references_.push_back({Reference::Kind::word, std::string(first.text), first.offset});
    Path path = is_argument && !is_listed && joins_paths(callee(call)) ? start_with_call(call) : start_with_string(at);
    while (extend(path)) path.is_joined = true;
    add_mention(path.text, path.base, !path.base.empty() && uses_own_location(),
                path.is_joined && wording_ == Wording::code ? Wording::settings : wording_,
                {Reference::Kind::mention, "", first.offset, Start::file_or_root}, references_);
  }

  [[nodiscard]] std::string_view code_between(size_t first, size_t end) const {
    return std::string_view(file_.text).substr(token(first).offset, token(end).offset - token(first).offset);
  }

  // The operand that ends before a token, such as `Path(__file__).parent`.
  [[nodiscard]] std::string_view operand_before(size_t end) const {
    size_t first = end;
    for (size_t depth = 0; first > 0 && end - first < longest_base; --first) {
      const Token& before = tokens_[first - 1];
      if (before.closes()) ++depth;
      if (before.opens() && depth-- == 0) break;
      if (depth == 0 && before.kind == Token::Kind::mark && !before.opens() && !before.is(".")) break;
    }
    return code_between(first, end);
  }

  Path start_with_string(size_t at) {
    const size_t start = is_one_of(token(at - 1), {"f", "r", "rf"}) ? at - 1 : at;
    Path path = {.end = at + 1};
    if (token(start - 1).is("/") || token(start - 1).is("+")) path.base = operand_before(start - 1);
    add_part(path, at, "");
    return path;
  }

  Path start_with_call(size_t open) {
    Path path = {.is_joined = true};
    const bool has_receiver = token(open - 2).is(".") && !is_one_of(token(open - 3), {"path", "filepath", "Path"});
    if (has_receiver) path.base = operand_before(open - 2);
    add_arguments(path, open);
    return path;
  }

  void add_part(Path& path, size_t string, std::string_view separator) {
    is_taken_[string] = true;
    const std::string_view text = tokens_[string].text;
    // The name of a variable of the environment stands for what it holds.
    if (path.text.empty() && is_constant_name(text) && text.find('_') != std::string_view::npos) {
      path.base = text;
    } else {
      path.text += concat(path.text.empty() ? "" : separator, text);
    }
  }

  // The index of the token that ends an argument or an operand.
  [[nodiscard]] size_t end_of_operand(size_t at, bool is_argument) const {
    const size_t limit = std::min(tokens_.size(), at + (4 * longest_base));
    for (size_t depth = 0; at < limit; ++at) {
      const Token& next = tokens_[at];
      const bool is_inner = next.kind != Token::Kind::mark || next.opens() || next.is(".");
      if (depth == 0 && (next.closes() || next.is(",") || (!is_argument && !is_inner))) break;
      if (next.opens()) ++depth;
      if (next.closes()) --depth;
    }
    return at;
  }

  // The string that is all there is from `first` to `end`, but for a prefix such as Python's `f`.
  [[nodiscard]] std::optional<size_t> lone_string(size_t first, size_t end) const {
    const bool fits = end == first + 1 || (end == first + 2 && token(first).kind == Token::Kind::word);
    return fits && token(end - 1).is_string() ? std::optional(end - 1) : std::nullopt;
  }

  void add_arguments(Path& path, size_t open) {
    const std::string_view separator = callee(open).is("concat") ? "" : "/";
    size_t end = open;
    for (size_t count = 0; count < longest_base && (end == open || token(end).is(",")); ++count) {
      size_t first = end + 1;
      while (token(first).is("\n")) ++first;
      end = end_of_operand(first, true);
      size_t last = end;
      while (last > first && token(last - 1).is("\n")) --last;
      if (last == first) break;
      if (const std::optional<size_t> string = lone_string(first, last)) {
        add_part(path, *string, separator);
      } else if (path.text.empty()) {
        path.base = code_between(open + 1, std::min(end, tokens_.size() - 1));
      } else {
        path.text += concat(separator, '*');
      }
    }
    path.end = end + 1;
  }

  // Takes in one more `/ part`, `+ part` or `.join(parts)`.
  bool extend(Path& path) {
    size_t at = path.end;
    if (token(at).is(")") && token(at + 1).is(".")) ++at;
    if (path.text.size() > longest_mention) return false;
    if (token(at).is(".") && joins_paths(token(at + 1)) && token(at + 2).is("(")) {
      add_arguments(path, at + 2);
      return true;
    }
    if (!token(at).is("/") && !token(at).is("+")) return false;
    const std::string_view separator = token(at).is("/") ? "/" : "";
    const size_t after_string = token(at + 1).is_string() ? at + 2 : at + 3;
    const std::optional<size_t> string = lone_string(at + 1, after_string);
    path.end = string ? after_string : end_of_operand(at + 1, false);
    if (string) add_part(path, *string, separator);
    if (!string) path.text += concat(separator, '*');
    return true;
  }

  bool uses_own_location() {
    if (!uses_own_location_) {
      uses_own_location_ = holds_any(file_.text, {"__dirname", "__file__", "import.meta", "MANIFEST_DIR", "Caller("});
    }
    return *uses_own_location_;
  }

  const SourceFile& file_;
  const std::vector<Token>& tokens_;
  std::vector<bool> is_taken_;
  Wording wording_;
  References& references_;
  std::optional<bool> uses_own_location_;
};

}  // namespace

void add_paths_in_code(const SourceFile& file, const std::vector<Token>& tokens, std::vector<bool> is_taken,
                       References& references) {
  PathFinder(file, tokens, std::move(is_taken), references).run();
}

std::vector<std::string_view> command_words(std::string_view command) {
  static const std::array<bool, 256> separates = [] {
    std::array<bool, 256> table = {};
    for (const char byte : std::string_view(" \t\n=,;|&<>()[]\"'`")) table.at(static_cast<uint8_t>(byte)) = true;
    return table;
  }();
  std::vector<std::string_view> words;
  size_t first = 0;
  bool in_braces = false;
  for (size_t at = 0; at <= command.size(); ++at) {
    const char byte = at < command.size() ? command[at] : ' ';
    if (byte == '{' || byte == '}') in_braces = byte == '{';
    if (!separates.at(static_cast<uint8_t>(byte)) || (in_braces && byte == ',')) continue;
    if (at > first) words.push_back(command.substr(first, at - first));
    first = at + 1;
    in_braces = false;
  }
  return words;
}

void add_paths_in_words(std::string_view text, size_t offset, Wording wording, Start start, References& references) {
  if (wording == Wording::prose && !holds_any(text, {"./", ".\\"})) return;
  for (const std::string_view whole : command_words(text)) {
    if (whole.find("://") != std::string_view::npos) continue;
    const size_t at = offset + static_cast<size_t>(whole.data() - text.data());
    if (wording != Wording::prose && (is_letter_or_digit(whole[0]) || whole[0] == '@'))
      references.push_back({Reference::Kind::word, std::string(whole), at});
    // A volume is "source:target", and a link may end in "#heading".
    for (const std::string_view word : split(whole, ':')) {
      add_mention(word.substr(0, word.find('#', 1)), "", wording != Wording::prose, wording,
                  {Reference::Kind::mention, "", at, start}, references);
    }
  }
}

std::string with_wildcards(std::string_view written) {
  const bool is_glob = written.find('*') != std::string_view::npos;
  std::string path;
  while (!written.empty()) {
    const size_t computed = computed_length(written, is_glob);
    const char byte = written[0] == '\\' ? '/' : written[0];
    if (computed != 0 && !path.ends_with('*')) path += '*';
    if (computed == 0 && (byte != '/' || !path.ends_with('/'))) path += byte;
    written.remove_prefix(std::max<size_t>(computed, 1));
  }
  return path;
}

bool is_settings_file(std::string_view path) {
  const std::string_view name = file_name(path);
  if (name.starts_with('.')) return name.find("rc") != std::string_view::npos;
  return holds_any(name, {".config.", ".conf.", ".workspace."}) || file_name(parent_directory(path)).starts_with('.') ||
         name == "turbo.json" || name == "nx.json" || name == "project.json" || name == "moon.yml" ||
         name == "angular.json" || name == "mkdocs.yml";
}

}  // namespace ciplan::ecosystems
