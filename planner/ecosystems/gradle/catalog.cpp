#include "ecosystems/gradle/catalog.h"

#include "ecosystems/document.h"
#include "formats/toml.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

// An entry is a table, or a string such as "group:artifact:version" or "id:version".
std::string named_by(const Value& entry, bool is_plugin) {
  if (is_plugin) return entry.is_mapping() ? entry["id"].text : entry.text.substr(0, entry.text.find(':'));
  const std::vector<std::string_view> parts = split(entry.is_mapping() ? entry["module"].text : entry.text, ':');
  return parts.size() > 1 ? std::string(parts[1]) : entry["name"].text;
}

}  // namespace

std::string catalog_key(std::string_view table, std::string_view alias) {
  return concat(table, '.', replace_all(replace_all(lowercase(alias), "-", "."), "_", "."));
}

std::vector<const Catalog::Entries::value_type*> Catalog::find_accessor(std::string_view words) const {
  const std::string_view first = words.substr(0, words.find('.'));
  const bool names_table = first == "versions" || first == "bundles" || first == "plugins";
  const std::string key = words.empty() || names_table ? lowercase(words) : catalog_key("libraries", words);
  for (std::string_view start = key; start.find('.') != std::string_view::npos;
       start = start.substr(0, start.rfind('.'))) {
    if (const auto entry = entries.find(start); entry != entries.end()) return {&*entry};
  }
  std::vector<const Entries::value_type*> group;
  const std::string prefix = key.empty() ? "" : key + '.';
  for (auto entry = entries.lower_bound(prefix); entry != entries.end() && entry->first.starts_with(prefix); ++entry)
    group.push_back(&*entry);
  return group;
}

Catalog parse_catalog(const SourceFile& file) {
  const Value top = parse_toml(file);
  const std::vector<std::string_view> tables = {"versions", "libraries", "bundles", "plugins"};
  Catalog catalog = {{}, digest_value(top, without_keys(tables))};
  for (const std::string_view table : tables) {
    for (const Value& value : top[table].items) {
      Catalog::Entry& entry = catalog.entries[catalog_key(table, value.key)];
      Sha256 hash;
      const auto refer_to = [&](const std::string& key) {
        const auto other = catalog.entries.find(key);
        if (other == catalog.entries.end() || &other->second == &entry) return;
        other->second.is_referred_to = true;
        hash.bytes(other->second.digest);
        std::ranges::copy(other->second.stands_for, std::back_inserter(entry.stands_for));
      };
      if (table == "libraries" || table == "plugins") {
        entry.stands_for.push_back(named_by(value, table == "plugins"));
        refer_to(catalog_key("versions", value["version"]["ref"].text));
      }
      for (const Value& alias : table == "bundles" ? std::span(value.items) : std::span<const Value>())
        refer_to(catalog_key("libraries", alias.text));
      entry.digest = hash.bytes(entry.digest).bytes(digest_value(value)).digest();
    }
  }
  return catalog;
}

}  // namespace ciplan::ecosystems::gradle
