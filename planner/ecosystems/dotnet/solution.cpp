#include "ecosystems/dotnet/solution.h"

#include <map>

#include "ecosystems/document.h"
#include "formats/xml.h"
#include "support/text.h"

namespace ciplan::ecosystems::dotnet {
namespace {

void add_xml_entries(const Value& parent, Solution& solution) {
  for (const Value& item : parent.items) {
    if (item.key == "Folder") add_xml_entries(item, solution);
    if (item.key != "Project") continue;
    Solution::Entry entry = {item["@Path"].text, item.place, {}, digest_value(item)};
    for (const Value& part : item.items) {
      if (part.key == "BuildDependency") entry.built_after.push_back(part["@Project"].text);
    }
    solution.entries.push_back(std::move(entry));
  }
}

Solution parse_xml_solution(const SourceFile& file) {
  const Value top = parse_xml(file);
  if (top.key != "Solution") throw Error(Exit::bad_input, {problem_at(file, top.place, "expected a <Solution>")});
  Solution solution = {{}, digest_value(top, without_keys({"Folder", "Project"}))};
  add_xml_entries(top, solution);
  return solution;
}

// The first in the text, without its closing brace. Empty if there is none.
std::string guid_in(std::string_view text) {
  text.remove_prefix(std::min(text.find('{'), text.size()));
  return lowercase(text.substr(0, text.find('}')));
}

// An entry is `Project("{TYPE}") = "NAME", "PATH", "{GUID}"` up to `EndProject`. Later lines start with its GUID.
Solution parse_text_solution(const SourceFile& file) {
  if (file.text.find("Microsoft Visual Studio Solution File") == std::string::npos)
    throw Error(Exit::bad_input, {problem_at(file, {1, 1}, "this file lacks the header of a solution")});
  Solution solution;
  std::map<std::string, size_t> by_guid;
  Sha256 common;
  bool is_in_entry = false;
  uint32_t number = 0;
  for (std::string_view line : split(file.text, '\n')) {
    line = trim(line);
    ++number;
    if (line.starts_with("Project(")) {
      const std::vector<std::string_view> parts = split(line, '"');
      if (parts.size() < 9)
        throw Error(Exit::bad_input, {problem_at(file, {number, 1}, "a project must have a name, a path and a GUID")});
      by_guid[guid_in(parts[7])] = solution.entries.size();
      solution.entries.push_back({std::string(parts[5]), {number, 1}});
      is_in_entry = true;
    } else if (is_in_entry && line.starts_with('{')) {
      solution.entries.back().built_after.push_back(guid_in(line));
    }
    const auto named = by_guid.find(line.starts_with('{') ? guid_in(line) : "");
    if (is_in_entry || named != by_guid.end()) {
      Digest& digest = (is_in_entry ? solution.entries.back() : solution.entries[named->second]).digest;
      digest = Sha256().bytes(digest).text(line).digest();
    } else if (!line.empty() && !line.starts_with('#') && !line.starts_with("VisualStudioVersion")) {
      common.text(line);
    }
    is_in_entry &= line != "EndProject";
  }
  for (Solution::Entry& entry : solution.entries) {
    std::erase_if(entry.built_after, [&](const std::string& guid) { return !by_guid.contains(guid); });
    for (std::string& other : entry.built_after) other = solution.entries[by_guid.at(other)].path;
  }
  solution.of_common_parts = common.digest();
  return solution;
}

}  // namespace

Solution parse_solution(const SourceFile& file) {
  return file.name.ends_with(".slnx") ? parse_xml_solution(file) : parse_text_solution(file);
}

}  // namespace ciplan::ecosystems::dotnet
