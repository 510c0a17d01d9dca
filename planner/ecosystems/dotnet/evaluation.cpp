// Files are read in MSBuild's order: the nearest Directory.Build.props and Directory.Packages.props, the project, then
// Directory.Build.targets, each with its imports in place. A property that is set under a condition gains a value and
// keeps the earlier ones. A text expands to every combination of its properties' values, or to `*` if there are too
// many.
#include "ecosystems/dotnet/evaluation.h"

#include <algorithm>

#include "ecosystems/computed.h"
#include "ecosystems/ecosystem.h"
#include "ecosystems/lookup.h"
#include "formats/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::dotnet {
namespace {

constexpr size_t most_values = 16;
constexpr size_t most_nested_calls = 8;

// Of the bracket that closes the one at `open`, or of the end.
size_t closing_bracket(std::string_view text, size_t open) {
  size_t depth = 0;
  for (; open < text.size(); ++open) {
    if (text[open] == '(') ++depth;
    if (text[open] == ')' && --depth == 0) break;
  }
  return open;
}

// Without their quotes.
std::vector<std::string_view> split_arguments(std::string_view text) {
  std::vector<std::string_view> arguments;
  for (size_t first = 0, at = 0; first < text.size(); ++at) {
    if (at < text.size() && text[at] == '(') at = closing_bracket(text, at);
    if (at < text.size() && text[at] != ',') continue;
    const std::string_view argument = trim(text.substr(first, at - first));
    const bool is_quoted = argument.size() > 1 && argument.find_first_of("'\"`") == 0;
    arguments.push_back(is_quoted ? argument.substr(1, argument.size() - 2) : argument);
    first = at + 1;
  }
  return arguments;
}

}  // namespace

bool is_project_file(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.ends_with("proj") && name.find('.') != std::string_view::npos && !name.ends_with(".shproj") &&
         !name.ends_with(".pbxproj");
}

BuildFileIndex::BuildFileIndex(const Tree& tree) : tree_(tree) {
  for (const ListedFile& file : tree.files()) {
    const std::string_view path = file.path;
    const bool is_imported = path.ends_with(".props") || path.ends_with(".targets") || path.ends_with(".projitems");
    if ((!is_imported && !is_project_file(path)) || is_installed(path)) continue;
    by_path_.emplace(lowercase(path), path);
    by_name_.emplace(lowercase(file_name(path)), path);
  }
}

std::vector<std::string> BuildFileIndex::find(std::string_view directory, std::string_view written) const {
  const std::string text = replace_all(replace_all(written, "\\", "/"), "?", "*");
  const size_t wildcard = text.find('*');
  const bool only_name_tells = wildcard == 0 || text.find("..", wildcard) != std::string::npos;
  const std::optional<std::string> path =
      only_name_tells ? concat('*', file_name(text)) : follow_path(directory, replace_all(text, "**/", "*"));
  if (!path) return {};
  if (wildcard == std::string::npos && tree_.has(*path)) return {*path};
  const std::string pattern = lowercase(*path);
  const std::string name = lowercase(file_name(text));
  std::vector<std::string> found;
  if (name.find('*') == std::string::npos) {
    for (auto [at, last] = by_name_.equal_range(name); at != last; ++at) {
      if (may_be_same(pattern, lowercase(at->second))) found.emplace_back(at->second);
    }
    return found;
  }
  const std::string_view start = std::string_view(pattern).substr(0, pattern.find('*'));
  for (auto at = by_path_.lower_bound(start); at != by_path_.end() && at->first.starts_with(start); ++at) {
    if (may_be_same(pattern, at->first)) found.emplace_back(at->second);
  }
  return found;
}

Evaluation::Evaluation(const Tree& tree, const BuildFileIndex& index, std::string project)
    : tree_(tree), index_(index), project_(std::move(project)) {
  import_nearest("Directory.Build.props");
  import_nearest("Directory.Packages.props");
  for (const std::string& moved : values_of("directorypackagespropspath")) {
    for (const std::string& path : index_.find(parent_directory(project_), moved)) import(path, 0);
  }
  import(project_, 0);
  import_nearest("Directory.Build.targets");
}

void Evaluation::import_nearest(std::string_view name) {
  for (std::string_view directory = parent_directory(project_);; directory = parent_directory(directory)) {
    const std::vector<std::string> found = index_.find("", concat(from_top(directory), name));
    for (const std::string& path : found) import(path, 0);
    // A name in another case is passed over on Linux, so the search goes on.
    if (tree_.has(join_path(directory, name)) || directory.empty()) return;
  }
}

void Evaluation::import(const std::string& path, size_t depth) {
  if (std::ranges::count(files_, path, &File::path) != 0) return;
  files_.push_back({path, nullptr});
  try {
    if (depth > limits::nesting) throw Error(Exit::bad_input, {{"imports are nested too deeply", "", path}});
    files_.back().contents = tree_.parsed(path, parse_build_file);
  } catch (const Error& error) {
    errors_.push_back(error);
    return;
  }
  const std::shared_ptr<const BuildFile> contents = files_.back().contents;
  for (const Statement& statement : contents->statements) {
    if (statement.kind == Statement::Kind::property) set(statement, path);
    if (statement.kind != Statement::Kind::import) continue;
    for (const std::string& list : expand(statement.text, path)) {
      for (const std::string_view written : split(list, ';')) {
        // With neither a known start nor a known name, it is one of the SDK's.
        const bool has_unknown_start = trim(written).starts_with('*');
        const bool has_unknown_name = written.find('*', written.find_last_of("/\\") + 1) != std::string_view::npos;
        const bool uses_property = statement.text.find("$(") != std::string::npos;
        if (has_unknown_start && has_unknown_name && uses_property) continue;
        for (const std::string& other : index_.find(parent_directory(path), trim(written))) import(other, depth + 1);
      }
    }
  }
}

void Evaluation::set(const Statement& statement, const std::string& file) {
  Values values = expand(statement.text, file);
  Property& property = properties_[statement.name];
  property.stated.reset();
  if (statement.is_conditional) {
    std::ranges::move(property.values, std::back_inserter(values));
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
  } else if (values.size() == 1 && values[0].find('*') == std::string::npos) {
    property.stated = {values[0], file, statement.place};
  }
  property.values = values.size() > most_values ? Values{"*"} : std::move(values);
}

Evaluation::Values Evaluation::values_of(std::string_view property) const {
  const auto found = properties_.find(property);
  return found == properties_.end() ? Values() : found->second.values;
}

std::optional<StatedVersion> Evaluation::stated(std::string_view property) const {
  const auto found = properties_.find(property);
  return found == properties_.end() ? std::nullopt : found->second.stated;
}

Evaluation::Values Evaluation::expand(std::string_view text, std::string_view file, size_t depth) const {
  Values values = {""};
  while (!text.empty()) {
    size_t open = text.find('(', 1);
    while (open != std::string_view::npos && std::string_view("$@%").find(text[open - 1]) == std::string_view::npos)
      open = text.find('(', open + 1);
    for (std::string& value : values) value += text.substr(0, open == std::string_view::npos ? open : open - 1);
    if (open == std::string_view::npos) break;
    const size_t close = closing_bracket(text, open);
    Values parts =
        text[open - 1] == '$' ? look_up(trim(text.substr(open + 1, close - open - 1)), file, depth) : Values();
    if (parts.empty() || parts.size() * values.size() > most_values) parts = {"*"};
    Values longer;
    for (const std::string& value : values) {
      for (const std::string& part : parts)
        longer.push_back(value.size() + part.size() > Glob::max_length ? "*" : value + part);
    }
    values = std::move(longer);
    text.remove_prefix(std::min(close + 1, text.size()));
  }
  return values;
}

Evaluation::Values Evaluation::look_up(std::string_view expression, std::string_view file, size_t depth) const {
  if (expression.starts_with('[')) return {depth < most_nested_calls ? call(expression, file, depth + 1) : "*"};
  const std::string name = lowercase(expression);
  const std::string_view project = file_name(project_);
  if (name == "msbuildthisfiledirectory") return {from_top(parent_directory(file))};
  if (name == "msbuildthisfile") return {std::string(file_name(file))};
  if (name == "msbuildprojectdirectory" || name == "projectdir") return {from_top(parent_directory(project_))};
  if (name == "msbuildprojectname") return {std::string(project.substr(0, project.rfind('.')))};
  return values_of(name);
}

// Only the functions that find and join paths: `[MSBuild]::NormalizePath('a', 'b')`.
std::string Evaluation::call(std::string_view expression, std::string_view file, size_t depth) const {
  const size_t open = expression.find('(');
  if (open == std::string_view::npos || closing_bracket(expression, open) + 1 != expression.size()) return "*";
  const std::string name = lowercase(expression.substr(0, open));
  std::vector<std::string> arguments;
  for (const std::string_view written : split_arguments(expression.substr(open + 1, expression.size() - open - 2))) {
    const Values values = expand(written, file, depth);
    arguments.push_back(values.size() == 1 ? values[0] : "*");
  }
  if (arguments.empty()) return "*";
  const bool gives_folder = name.ends_with("::getdirectorynameoffileabove");
  if (gives_folder || name.ends_with("::getpathoffileabove")) {
    arguments.resize(2, from_top(parent_directory(file)));
    const std::string& wanted = arguments[gives_folder ? 1 : 0];
    const std::string& written = arguments[gives_folder ? 0 : 1];
    if (concat(wanted, written).find('*') != std::string::npos) return gives_folder ? "*" : "*/" + wanted;
    const std::optional<std::string> start = follow_path(parent_directory(project_), written);
    const std::optional<std::string> found = start ? find_above(tree_, *start, wanted) : std::nullopt;
    if (!found) return "/";  // Outside the repository.
    return gives_folder ? from_top(parent_directory(*found)) : from_top("") + *found;
  }
  if (name.ends_with("::normalizedirectory") || name.ends_with("::ensuretrailingslash"))
    return join(arguments, "/") + '/';
  const bool joins =
      name.ends_with("::normalizepath") || name.ends_with("::combine") || name.ends_with("::getfullpath");
  return joins ? join(arguments, "/") : "*";
}

}  // namespace ciplan::ecosystems::dotnet
