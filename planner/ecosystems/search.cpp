#include "ecosystems/search.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "ecosystems/ecosystem.h"
#include "ecosystems/mentions.h"
#include "formats/source_text.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// How a file is read that no ecosystem has a reader for.
enum class Language : uint8_t {
  unknown,  // Only explicit relative paths count.
  none,
  page,
  data,
  like_c,
  like_ruby,  // The same, with `#` for comments.
  commands,
};

// By the end of a file's name, with its dot, or by the whole name.
Language language_of(std::string_view path) {
  static const std::unordered_map<std::string_view, Language> languages = [] {
    std::unordered_map<std::string_view, Language> table;
    const auto add = [&](Language language, std::string_view names) {
      for (const std::string_view name : split(names, ' ')) table.emplace(name, language);
    };
    add(Language::none,
        ".png .jpg .jpeg .gif .webp .avif .ico .icns .svg .bmp .tif .tiff .psd .sketch .pdf .mp3 .mp4 .mov .webm .wav "
        ".ogg .flac .woff .woff2 .ttf .otf .eot .zip .gz .tgz .bz2 .xz .zst .tar .jar .whl .bin .wasm .so .dll .dylib "
        ".exe .a .o .pyc .class .db .sqlite .parquet .npy .npz .pkl .onnx .docx .xlsx .pptx .lock .lockb .sum .snap "
        ".map .csv .tsv .jsonl .po .pot .log .patch .diff .stderr .stdout .pem .ipynb .gitignore .gitattributes "
        ".npmignore .dockerignore .prettierignore .eslintignore LICENSE CODEOWNERS");
    add(Language::page, ".md .markdown .rst .adoc");
    add(Language::data, ".json .json5 .jsonc .yaml .yml .toml .xml .txt .html");
    add(Language::like_c,
        ".c .cc .cpp .cxx .cu .h .hpp .m .mm .java .kt .kts .gradle .groovy .scala .sbt .cs .fs .swift .dart .php "
        ".proto .zig .sol");
    add(Language::like_ruby,
        ".rb .gemspec .ex .exs .bzl .bazel .tf .pyx .pyi .r .jl Gemfile Rakefile BUILD meson.build");
    add(Language::commands,
        ".sh .bash .zsh .ps1 .bat .cmd .mk .cmake .ini .cfg .in Makefile GNUmakefile makefile justfile Justfile "
        "CMakeLists.txt Taskfile.yml");
    return table;
  }();
  const std::string_view name = file_name(path);
  auto found = languages.find(name);
  if (found == languages.end()) found = languages.find(name.substr(std::min(name.rfind('.'), name.size())));
  return found != languages.end() ? found->second : Language::unknown;
}

References search_commands(const SourceFile& file, Wording wording) {
  References references;
  for (const std::string_view line : split(file.text, '\n')) {
    const auto offset = static_cast<size_t>(line.data() - file.text.data());
    if (!trim(line).starts_with('#'))
      add_paths_in_words(line, offset, wording, Reference::Start::file_or_root, references);
  }
  return references;
}

References search_strings(const SourceFile& file, const Syntax& syntax) {
  References references;
  add_paths_in_code(file, tokenize(file.text, syntax), {}, references);
  return references;
}

References search_by_language(const SourceFile& file) {
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    if (ecosystem.searches != nullptr && ecosystem.searches(file.name)) return ecosystem.references(file);
  }
  const Language language = language_of(file.name);
  if (language == Language::like_c) return search_strings(file, {line_quotes_at});
  if (language == Language::like_ruby)
    return search_strings(file, {.quotes_at = line_quotes_at, .line_comment = "#", .has_block_comments = false});
  if (language == Language::commands || file.text.starts_with("#!")) return search_commands(file, Wording::code);
  if (is_settings_file(file.name)) return search_commands(file, Wording::settings);
  References references;
  add_paths_in_words(file.text, 0, Wording::prose,
                     language == Language::data ? Reference::Start::file_or_root : Reference::Start::file, references);
  return references;
}

void drop_repeats(References& references) {
  std::ranges::stable_sort(references, {}, &Reference::offset);
  std::set<std::tuple<Reference::Kind, std::string, Reference::Start>> seen;
  std::erase_if(references,
                [&](const Reference& one) { return !seen.emplace(one.kind, one.target, one.start).second; });
  references.shrink_to_fit();
}

}  // namespace

TextKind text_kind_of(std::string_view path) {
  const Language language = language_of(path);
  if (language == Language::none || path.ends_with(".min.js")) return TextKind::none;
  if (language == Language::page) return TextKind::page;
  if (is_read_with_manifest(file_name(path))) return TextKind::none;
  return language == Language::data && !is_settings_file(path) ? TextKind::data : TextKind::code;
}

References search_file(const SourceFile& file) {
  if (file.text.size() > max_searched_bytes || file.text.find('\0') != std::string::npos) return {};
  References references = search_by_language(file);
  drop_repeats(references);
  const LineCounter lines(file.text);
  for (Reference& reference : references) reference.place = lines.place_of(reference.offset);
  return references;
}

}  // namespace ciplan::ecosystems
