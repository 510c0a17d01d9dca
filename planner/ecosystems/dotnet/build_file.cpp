#include "ecosystems/dotnet/build_file.h"

#include <algorithm>

#include "ecosystems/document.h"
#include "formats/xml.h"
#include "support/text.h"

namespace ciplan::ecosystems::dotnet {
namespace {

using Kind = Statement::Kind;

// Of one package, by its plain name.
bool is_central_version(const Value& item) {
  const std::string& name = item["@Include"].text;
  return item.key == "PackageVersion" && !name.empty() && name.find_first_of("$@%*;") == std::string::npos;
}

// The SDK reads other properties, and these, without any file naming them.
bool is_only_a_version(std::string_view name) {
  static const std::set<std::string_view> of_the_sdk = {
      "version",     "packageversion",          "assemblyversion",        "fileversion",
      "langversion", "runtimeframeworkversion", "targetframeworkversion", "informationalversion",
      "mauiversion", "targetplatformversion",   "applicationversion",     "supportedosplatformversion"};
  return (name.ends_with("version") || name.ends_with("ver")) && !of_the_sdk.contains(name);
}

void add_properties_in(const Value& value, std::set<std::string>& names) {
  const std::string& text = value.text;
  for (size_t at = text.find("$("); at != std::string::npos; at = text.find("$(", at)) {
    const size_t end = std::min(text.find_first_of(".)$", at + 2), text.size());
    names.insert(lowercase(trim(std::string_view(text).substr(at + 2, end - at - 2))));
    at = end;
  }
  for (const Value& item : value.items) {
    if (!is_central_version(item)) add_properties_in(item, names);
  }
}

class BuildFileReader {
 public:
  BuildFile read(const Value& project) {
    read_children(project, false);
    add_properties_in(project, file_.used_properties);
    digest_versions(project);
    return std::move(file_);
  }

 private:
  void add(Kind kind, std::string_view name, const Value& text, bool is_conditional) {
    file_.statements.push_back({kind, lowercase(name), text.text, text.place, is_conditional});
  }

  void add_texts(const Value& element) {
    for (const Value& item : element.items) {
      const std::string_view name = std::string_view(item.key).substr(item.key.starts_with('@') ? 1 : 0);
      const bool is_no_input = name == "Include" || name == "Condition" || name == "Link" || name == "Update";
      if (!item.text.empty() && !is_no_input) add(Kind::text, name, item, true);
      add_texts(item);
    }
  }

  void read_children(const Value& parent, bool is_conditional) {
    is_conditional |= parent.key != "Project" && (parent.key != "ImportGroup" || !parent["@Condition"].is_null());
    for (const Value& element : parent.items) {
      const bool has_condition = is_conditional || !element["@Condition"].is_null();
      if (element.key == "@Sdk" || element.key == "Sdk" || !element["@Sdk"].is_null()) {
        file_.sdks.push_back(lowercase(concat(element.text, element["@Name"].text, element["@Sdk"].text)));
      } else if (element.key == "PropertyGroup") {
        read_properties(element, has_condition);
      } else if (element.key == "ItemGroup") {
        read_items(element);
      } else if (element.key == "Import") {
        add(Kind::import, "", element["@Project"], has_condition);
      } else if (holds_groups(element)) {
        read_children(element, is_conditional);
      } else {
        add_texts(element);
      }
    }
  }

  static bool holds_groups(const Value& element) {
    const std::initializer_list<std::string_view> names = {"Choose", "When", "Otherwise", "Target", "ImportGroup"};
    return std::ranges::count(names, element.key) != 0;
  }

  void read_properties(const Value& group, bool is_conditional) {
    for (const Value& property : group.items) {
      if (!property.is_mapping()) continue;
      add(Kind::property, property.key, property, is_conditional || !property["@Condition"].is_null());
      definitions_.emplace(lowercase(property.key), std::pair(&property, &group));
    }
  }

  void read_items(const Value& group) {
    for (const Value& item : group.items) {
      if (is_central_version(item)) {
        entries_.emplace_back(&item, &group);
        continue;
      }
      if (const Value* included = item.find("@Include")) add(Kind::item, item.key, *included, true);
      add_texts(item);
    }
  }

  using InGroup = std::pair<const Value*, const Value*>;

  // With its group's place, which decides the conditions that it is under.
  Digest digest_in_group(const InGroup& element) {
    const auto number = static_cast<uint32_t>(group_numbers_.at(element.second));
    return Sha256().bytes(digest_value(*element.first)).number(number).digest();
  }

  void number_groups(const Value& parent) {
    for (const Value& element : parent.items) {
      if (element.key.ends_with("Group")) group_numbers_.emplace(&element, group_numbers_.size());
      if (holds_groups(element)) number_groups(element);
    }
  }

  void digest_versions(const Value& project) {
    if (entries_.empty()) return;
    number_groups(project);
    CentralVersions& versions = file_.versions;
    std::set<const Value*> left_out;
    Sha256 all;
    for (const InGroup& entry : entries_) {
      left_out.insert(entry.first);
      Digest& digest = versions.by_package[lowercase((*entry.first)["@Include"].text)];
      Sha256 hash;
      std::set<std::string> properties;
      add_properties_in(*entry.first, properties);
      for (const std::string& name : properties) {
        if (file_.used_properties.contains(name) || !is_only_a_version(name)) continue;
        const auto [property, is_new] = versions.by_property.try_emplace(name);
        for (auto [at, last] = definitions_.equal_range(name); is_new && at != last; ++at) {
          property->second = Sha256().bytes(property->second).bytes(digest_in_group(at->second)).digest();
          left_out.insert(at->second.first);
        }
        hash.bytes(property->second);
      }
      digest = hash.bytes(digest).bytes(digest_in_group(entry)).digest();
    }
    for (const auto& [name, digest] : versions.by_package) all.bytes(digest);
    versions.of_all = all.digest();
    versions.of_common_parts = digest_value(project, [&](const std::vector<std::string_view>& /*keys*/,
                                                         const Value& value) { return left_out.contains(&value); });
  }

  BuildFile file_;
  std::vector<InGroup> entries_;
  std::multimap<std::string, InGroup> definitions_;
  std::map<const Value*, size_t> group_numbers_;
};

}  // namespace

BuildFile parse_build_file(const SourceFile& file) {
  const Value project = parse_xml(file);
  if (project.key != "Project") throw Error(Exit::bad_input, {problem_at(file, project.place, "expected a <Project>")});
  return BuildFileReader().read(project);
}

}  // namespace ciplan::ecosystems::dotnet
