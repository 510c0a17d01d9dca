#include "engine/release/tag_index.h"

#include <algorithm>

namespace ciplan {

TagIndex::TagIndex(const Map& map, const std::vector<std::string>& existing_tags) : map_(map) {
  for (const PackageId id : map.packages.ids()) {
    const std::optional<ReleaseRule>& rule = map.packages[id].release;
    if (!rule) continue;
    Template& entry = templates_[{rule->tag_prefix, rule->tag_suffix}];
    entry.packages.push_back(id);
    if (!rule->ignored_tags.empty()) entry.ignored.push_back(&rule->ignored_tags);
    end_sizes_.emplace(rule->tag_prefix.size(), rule->tag_suffix.size());
  }
  for (const std::string& tag : std::set(existing_tags.begin(), existing_tags.end())) add_existing(tag);
  for (auto& [ends, entry] : templates_) std::ranges::stable_sort(entry.tags, std::greater<>(), &ExistingTag::version);
}

std::vector<TagIndex::Ends> TagIndex::templates_fitting(std::string_view tag) const {
  std::vector<Ends> fitting;
  for (const auto& [before, after] : end_sizes_) {
    if (before + after >= tag.size()) continue;
    const auto found = templates_.find({tag.substr(0, before), tag.substr(tag.size() - after)});
    if (found != templates_.end()) fitting.push_back(found->first);
  }
  std::ranges::stable_sort(fitting, std::greater<>(),
                           [](const Ends& ends) { return ends.first.size() + ends.second.size(); });
  return fitting;
}

// `v{version}` also fits viewer-v1.0, where it finds no version.
void TagIndex::add_existing(const std::string& tag) {
  const std::vector<Ends> fitting = templates_fitting(tag);
  if (fitting.empty() || is_ignored(tag)) return;
  bool has_version = false;
  for (const Ends& ends : fitting) {
    Template& entry = templates_.at(ends);
    std::optional<Version> version =
        parse_version(*version_text(*map_.packages[entry.packages.front()].release, tag), VersionScheme::loose);
    if (!version) continue;
    has_version = true;
    entry.tags.push_back({tag, std::move(version)});
  }
  if (!has_version) templates_.at(fitting.front()).tags.push_back({tag, std::nullopt});
}

std::vector<PackageId> TagIndex::packages_fitting(std::string_view tag) const {
  std::vector<PackageId> packages;
  for (const Ends& ends : templates_fitting(tag))
    std::ranges::copy(templates_.at(ends).packages, std::back_inserter(packages));
  std::ranges::sort(packages);
  return packages;
}

bool TagIndex::is_ignored(std::string_view tag) const {
  return std::ranges::any_of(templates_fitting(tag), [&](const Ends& ends) {
    return std::ranges::any_of(templates_.at(ends).ignored, [&](const GlobList* globs) { return globs->matches(tag); });
  });
}

const std::vector<ExistingTag>& TagIndex::tags_of(PackageId package) const {
  const ReleaseRule& rule = *map_.packages[package].release;
  return templates_.at({rule.tag_prefix, rule.tag_suffix}).tags;
}

std::optional<std::string_view> version_text(const ReleaseRule& rule, std::string_view tag) {
  const size_t fixed = rule.tag_prefix.size() + rule.tag_suffix.size();
  if (tag.size() <= fixed || !tag.starts_with(rule.tag_prefix) || !tag.ends_with(rule.tag_suffix)) return std::nullopt;
  return tag.substr(rule.tag_prefix.size(), tag.size() - fixed);
}

}  // namespace ciplan
