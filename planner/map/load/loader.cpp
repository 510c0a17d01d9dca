#include "map/load/loader.h"

#include <algorithm>

#include "map/limits.h"
#include "map/selector.h"

namespace ciplan {
namespace {

// Nothing after a mistake, which is reported at the place.
template <class Select>
auto select_at(Loader& loader, Place place, std::string_view item, const Select& select) {
  if (item.starts_with('!')) item.remove_prefix(1);
  try {
    return select(loader.map, item);
  } catch (const Error& error) {
    loader.spend(size_t{10} * loader.map.packages.size(), place);
    loader.reader.report(place, error.problems()[0].message, error.problems()[0].hint);
    return decltype(select(loader.map, item))();
  }
}

}  // namespace

void Loader::spend(size_t steps, Place place) {
  steps_spent += steps;
  if (steps_spent <= limits::steps) return;
  reader.stop(place, concat("the map's references, selectors and filters pass the limit of ", limits::steps, " steps"),
              "use fewer tasks, lines or rows");
}

std::optional<LineId> Loader::line_named(std::string_view name, Place place) {
  spend(map.lines.size(), place);
  const std::optional<LineId> line = find_line(map, name);
  if (!line) reader.report_unknown(place, "line", name, line_names(map));
  return line;
}

std::vector<Dependency<PackageId>> Loader::packages_in(const std::vector<PackagePattern>& list,
                                                       std::optional<PackageId> self) {
  std::vector<Dependency<PackageId>> named;
  std::set<PackageId> subtracted;
  for (const auto& [pattern, place, kind] : list) {
    const bool by_glob = is_name_glob(pattern);
    spend(by_glob ? size_t{4} * map.packages.size() : 1, place);
    for (const PackageId package : select_at(*this, place, pattern, select_packages)) {
      if (pattern.starts_with('!')) subtracted.insert(package);
      if (!by_glob || package != self) named.push_back({package, kind, place});
    }
  }
  if (!list.empty() &&
      std::ranges::all_of(list, [](const PackagePattern& item) { return item.pattern.starts_with('!'); }))
    reader.report(list.front().place, only_subtracts().message, only_subtracts().hint);
  std::erase_if(named, [&](const auto& item) { return subtracted.contains(item.on); });
  return named;
}

std::vector<PackageId> Loader::packages_in(const Value& list) {
  std::vector<PackagePattern> patterns;
  for (const Value& item : Reader::list(list)) {
    if (const std::optional<std::string> pattern = reader.text(item)) patterns.push_back({*pattern, item.place});
  }
  const size_t earlier = problems.size();
  std::set<PackageId> packages;
  for (const auto& named : packages_in(patterns)) packages.insert(named.on);
  if (packages.empty() && !patterns.empty() && problems.size() == earlier)
    reader.report(list.place, "this list subtracts every package that it names", "name more, or remove it");
  return {packages.begin(), packages.end()};
}

std::vector<TaskId> Loader::selected_by(const Value& selectors) {
  std::set<TaskId> added;
  std::set<TaskId> subtracted;
  const std::span<const Value> items = Reader::list(selectors);
  for (const Value& item : items) {
    const std::optional<std::string> selector = reader.text(item);
    if (!selector) continue;
    const bool one_package = find_package(map, split_pattern(*selector).who).has_value();
    spend(map.task_names.size() + map.lines.size() + (one_package ? 0 : size_t{2} * map.tasks.size()), item.place);
    const std::vector<TaskId> selected = select_at(*this, item.place, *selector, select_tasks);
    if (one_package) spend(selected.size(), item.place);
    (selector->starts_with('!') ? subtracted : added).insert(selected.begin(), selected.end());
  }
  if (!items.empty() && std::ranges::all_of(items, [](const Value& item) { return item.text.starts_with('!'); }))
    reader.report(selectors.place, only_subtracts().message, only_subtracts().hint);
  std::vector<TaskId> tasks;
  std::ranges::set_difference(added, subtracted, std::back_inserter(tasks));
  return tasks;
}

}  // namespace ciplan
