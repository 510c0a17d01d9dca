// Reads a package's `release`.
#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

void check_placeholders(Reader& reader, const Value& value, Reader::Words allowed) {
  std::string rest = value.text;
  for (const std::string_view placeholder : allowed) rest = replace_all(rest, placeholder, "");
  const size_t open = rest.find_first_of("{}");
  if (open == std::string::npos) return;
  const size_t close = rest.find('}', open);
  reader.report_unknown(value.place, "placeholder",
                        rest.substr(open, close == std::string::npos ? close : close - open + 1),
                        {allowed.begin(), allowed.end()});
}

}  // namespace

std::optional<ReleaseRule> read_release(Loader& loader, const Value& package) {
  Reader& reader = loader.reader;
  const Value& text = package["release"];
  if (!is_given(text) || !reader.expect_keys(text, {"tag", "notes", "by_line", "run", "scheme"})) return std::nullopt;
  constexpr std::string_view placeholder = "{version}";
  ReleaseRule rule;
  rule.place = text.key_place;
  const std::string tag = reader.text(text["tag"]).value_or("");
  const size_t at = tag.find(placeholder);
  if (at == std::string::npos || at != tag.rfind(placeholder)) {
    reader.report(is_given(text["tag"]) ? text["tag"].place : text.key_place,
                  "a release needs a 'tag' that holds {version} once", "for example: tag: \"lib-v{version}\"");
  } else {
    check_placeholders(reader, text["tag"], {placeholder});
    rule.tag_prefix = tag.substr(0, at);
    rule.tag_suffix = tag.substr(at + placeholder.size());
  }
  rule.notes = reader.path(text["notes"]).value_or("");
  check_placeholders(reader, text["notes"], {placeholder, "{root}"});
  if (!is_given(package["root"]) && rule.notes.find("{root}") != std::string::npos) {
    reader.report(text["notes"].place, "the notes use {root}, but the package has no root", "write the path in full");
  }
  rule.by_line = reader.flag(text["by_line"], true);
  rule.runs_all = reader.choice(text["run"], {"own", "all"}) == 1U;
  if (const auto scheme = reader.choice(text["scheme"], {"pep440", "semver"})) {
    rule.scheme = *scheme == 0 ? VersionScheme::pep440 : VersionScheme::semver;
  }
  return rule;
}

}  // namespace ciplan
