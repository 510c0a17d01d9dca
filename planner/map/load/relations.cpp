// Resolves the references in `inputs`, `needs`, `with` and `unless` into graphs, and puts the tasks in dependency
// order.
//
// A reference such as `lib:build` is an edge from the task to what it names: a leaf. One such as `deps:build` is an
// edge to a group node for each direct dependency. A group is made when first asked for, and filled later from a list,
// with an edge to its own unit's leaf and to the groups of that unit's dependencies. Tasks share the groups, so the
// graph grows in step with the map.
#include <algorithm>
#include <unordered_map>

#include "map/load/loader.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan {
namespace {

// The `name[@line]` of a reference.
struct Target {
  uint32_t name;  // The index of a class, or of a task's name.
  std::optional<LineId> line;
  bool every_line;

  friend auto operator<=>(const Target&, const Target&) = default;
};

// What a word such as `deps` stands for: a walk from a unit to others, along `depends`.
struct Walk {
  std::string_view word;
  bool to_dependents;
  bool one_edge;
  bool by_build_edges;  // Of the first step.
};

constexpr std::array<Walk, 5> walks = {{{"deps", false, false, false},
                                        {"build_deps", false, false, true},
                                        {"direct_deps", false, true, false},
                                        {"dependents", true, false, false},
                                        {"direct_dependents", true, true, false}}};

// With neither a walk nor a package, it is to the task's own.
struct Reference {
  const Walk* walk;
  std::optional<PackageId> package;
  Target target;
  Place place;
};

class RelationBuilder {
 public:
  RelationBuilder(Loader& loader, const Value* TaskSpec::* key)
      : loader_(loader), map_(loader.map), key_(key), of_classes_(key == &TaskSpec::inputs) {
    relation_.task_count = map_.tasks.size();
    relation_.class_nodes = Table<ClassId, std::vector<uint32_t>>(map_.classes.size());
    names_ = of_classes_ ? std::vector(map_.classes.begin(), map_.classes.end()) : map_.task_names;
  }

  Relation build() {
    // What was written is checked even if only retired units would use it.
    for (const TaskSpec& text : loader_.task_specs) {
      if (text.place.line != 0) references_in(text.*key_);
    }
    for (const TaskId task : map_.tasks.ids()) {
      for (const Reference& reference : references_in(loader_.task_specs[loader_.spec_of_task[task]].*key_)) {
        link(task, reference);
      }
    }
    while (!unfilled_.empty()) {
      const Group group = unfilled_.back();
      unfilled_.pop_back();
      fill(group);
    }
    const size_t size = relation_.task_count + relation_.extras.size();
    relation_.forward = Graph(size, edges_);
    for (Graph::Edge& edge : edges_) std::swap(edge.from, edge.to);
    relation_.backward = Graph(size, edges_);
    return std::move(relation_);
  }

 private:
  struct Group {
    uint32_t node;
    Target target;
    const Walk* walk;
  };

  const std::vector<Reference>& references_in(const Value* list) {
    const auto [entry, fresh] = parsed_.try_emplace(list);
    if (!fresh || list == nullptr) return entry->second;
    for (const Value& item : Reader::list(*list)) {
      const std::optional<std::string> text = loader_.reader.text(item);
      if (const auto reference = text ? parse(*text, item.place) : std::nullopt) entry->second.push_back(*reference);
    }
    return entry->second;
  }

  std::optional<Reference> parse(std::string_view text, Place place) {
    const TaskPattern pattern = split_pattern(text);
    loader_.spend(names_.size(), place);
    const auto name = static_cast<uint32_t>(std::ranges::find(names_, pattern.name) - names_.begin());
    Reference reference{nullptr, find_package(map_, pattern.who), {name, std::nullopt, pattern.line == "*"}, place};
    bool valid = name < names_.size();
    if (!valid) loader_.reader.report_unknown(place, of_classes_ ? "class" : "task", pattern.name, names_);
    if (valid && of_classes_) loader_.class_is_input[ClassId{name}] = true;
    // Not every such word is reserved, and a package of that name wins.
    const auto* const walk = std::ranges::find(walks, pattern.who, &Walk::word);
    if (!reference.package && walk != walks.end()) {
      reference.walk = walk;
    } else if (!reference.package && !pattern.who.empty()) {
      std::vector<std::string> known;
      known.reserve(walks.size());
      for (const Walk& each : walks) known.emplace_back(each.word);
      std::ranges::move(package_names(map_), std::back_inserter(known));
      loader_.spend(10 * known.size(), place);
      loader_.reader.report_unknown(place, "package", pattern.who, known);
      valid = false;
    }
    if (!pattern.line.empty() && !reference.target.every_line) {
      reference.target.line = loader_.line_named(pattern.line, place);
      valid = valid && reference.target.line && check_is_on_line(reference);
    }
    return valid ? std::optional(reference) : std::nullopt;
  }

  bool check_is_on_line(const Reference& reference) {
    if (!reference.package) return true;
    const Package& package = map_.packages[*reference.package];
    if (std::ranges::any_of(package.units, [&](UnitId unit) { return map_.units[unit].line == reference.target.line; }))
      return true;
    loader_.reader.report(
        reference.place,
        concat(in_quotes(package.name), " is not on the line ", in_quotes(map_.lines[*reference.target.line].name)),
        "leave the line out, or add it to the package");
    return false;
  }

  void link(TaskId task, const Reference& reference) {
    const UnitId id = map_.tasks[task].unit;
    const Unit& unit = map_.units[id];
    const Walk* const walk = reference.walk;
    loader_.spend(1 + unit.depends.size(), reference.place);
    if (map_.is_repo_task(task) && !reference.package) {
      link_from_repository(task, reference);
      return;
    }
    if (walk == nullptr) {
      link_leaves(task.index, unit.line, reference.package.value_or(unit.package), reference.target);
      const bool is_repo_task = !reference.package && !task_of(id, reference.target.name);
      if (const auto other = is_repo_task ? task_of(map_.repository, reference.target.name) : std::nullopt)
        add_edge(task.index, *other);
      return;
    }
    for (const auto& edge : walk->to_dependents ? dependents_of(id) : unit.depends) {
      if (!walk->by_build_edges || edge.kind == DependencyKind::build)
        link_along(task.index, edge, *walk, reference.target);
    }
  }

  // A bare name is another of the `repo_tasks`, or else that task or class of every package.
  void link_from_repository(TaskId task, const Reference& reference) {
    if (reference.walk != nullptr) {
      loader_.reader.report(reference.place, concat("a task of no package has no '", reference.walk->word, '\''),
                            "name a package, or leave that part out for all of them");
    } else if (const auto other = task_of(map_.repository, reference.target.name); other && *other != task.index) {
      add_edge(task.index, *other);
    } else {
      for (uint32_t package = 0; package + 1 < map_.packages.size(); ++package)
        link_leaves(task.index, std::nullopt, {package}, reference.target);
    }
  }

  // A `test` edge passes nothing on, so it is the last of a way to dependents, as it is the first to dependencies.
  void link_along(uint32_t from, const Dependency<UnitId>& edge, const Walk& walk, const Target& target) {
    if (walk.one_edge || (walk.to_dependents && edge.kind == DependencyKind::test)) {
      link_leaves(from, map_.units[edge.on].line, map_.units[edge.on].package, target);
      return;
    }
    std::vector<uint32_t>& groups = groups_[{target, walk.to_dependents}];
    const auto group_of = [&](UnitId unit) {
      const size_t known = relation_.extras.size();
      const uint32_t group = node_in(groups, {unit, std::nullopt});
      if (relation_.extras.size() > known) unfilled_.push_back({group, target, &walk});
      return group;
    };
    // The order of a cycle's nodes enters fingerprints, so it must not depend on which package was the first to ask.
    if (map_.discovered && groups.empty()) {
      for (const UnitId unit : map_.units.ids()) group_of(unit);
    }
    add_edge(from, group_of(edge.on));
  }

  void fill(const Group& group) {
    const UnitId id = relation_.extra(group.node).unit;
    const Unit& unit = map_.units[id];
    const bool to_dependents = group.walk->to_dependents;
    link_leaves(group.node, unit.line, unit.package, group.target);
    for (const auto& edge : to_dependents ? dependents_of(id) : unit.depends) {
      if (to_dependents || edge.kind != DependencyKind::test) link_along(group.node, edge, *group.walk, group.target);
    }
  }

  const std::vector<Dependency<UnitId>>& dependents_of(UnitId unit) {
    if (dependents_.empty()) {
      dependents_ = Table<UnitId, std::vector<Dependency<UnitId>>>(map_.units.size());
      for (const UnitId id : map_.units.ids()) {
        for (const auto& edge : map_.units[id].depends) dependents_[edge.on].push_back({id, edge.kind, edge.place});
      }
    }
    return dependents_[unit];
  }

  void link_leaves(uint32_t from, std::optional<LineId> own_line, PackageId package, const Target& target) {
    loader_.spend(map_.packages[package].units.size(), {});
    const auto link_leaf = [&](UnitId unit) {
      if (const std::optional<uint32_t> leaf = leaf_of(unit, target.name); leaf) add_edge(from, *leaf);
    };
    if (!target.line && !target.every_line) {
      for_units_meant(map_, own_line, package, link_leaf);
      return;
    }
    for (const UnitId id : map_.packages[package].units) {
      const Unit& unit = map_.units[id];
      if (!unit.retired && (target.every_line || !unit.line || unit.line == target.line)) link_leaf(id);
    }
  }

  std::optional<uint32_t> leaf_of(UnitId unit, uint32_t name) {
    if (of_classes_) return node_in(relation_.class_nodes[ClassId{name}], {unit, ClassId{name}});
    return task_of(unit, name);
  }

  std::optional<uint32_t> task_of(std::optional<UnitId> unit, uint32_t name) {
    if (!unit || of_classes_) return std::nullopt;
    loader_.spend(map_.units[*unit].tasks.size(), {});
    for (const TaskId task : map_.units[*unit].tasks) {
      if (map_.tasks[task].name == names_[name]) return task.index;
    }
    return std::nullopt;
  }

  // Finds the unit's node in a table by unit, or makes it. Node 0 is a task, so 0 can mean "none yet".
  uint32_t node_in(std::vector<uint32_t>& nodes, Relation::Extra extra) {
    if (nodes.empty()) {
      loader_.spend(map_.units.size(), {});
      nodes.resize(map_.units.size());
    }
    uint32_t& node = nodes[extra.unit.index];
    if (node == 0) {
      loader_.spend(20, {});
      node = static_cast<uint32_t>(relation_.task_count + relation_.extras.size());
      relation_.extras.push_back(extra);
    }
    return node;
  }

  void add_edge(uint32_t from, uint32_t to) {
    loader_.spend(4, {});
    edges_.push_back({from, to});
  }

  Loader& loader_;
  const Map& map_;
  const Value* TaskSpec::* key_;
  bool of_classes_;
  std::vector<std::string> names_;
  Relation relation_;
  std::vector<Graph::Edge> edges_;
  std::unordered_map<const Value*, std::vector<Reference>> parsed_;
  std::map<std::pair<Target, bool>, std::vector<uint32_t>> groups_;  // By target and direction.
  std::vector<Group> unfilled_;
  Table<UnitId, std::vector<Dependency<UnitId>>> dependents_;
};

void check_unless_cycles(Loader& loader) {
  const Map& map = loader.map;
  if (!map.unless.forward.has_edges()) return;
  const Components components = find_components(map.unless.forward);
  std::map<uint32_t, std::vector<std::string>> cycles;
  for (const TaskId task : map.tasks.ids()) {
    const auto in_same_component = [&](uint32_t node) {
      return components.of_node[node] == components.of_node[task.index];
    };
    if (std::ranges::any_of(map.unless.forward.targets(task.index), in_same_component)) {
      cycles[components.of_node[task.index]].push_back(map.tasks[task].id);
    }
  }
  for (const TaskId task : map.tasks.ids()) {
    const auto cycle = cycles.extract(components.of_node[task.index]);
    if (cycle.empty()) continue;
    loader.reader.report(loader.task_specs[loader.spec_of_task[task]].unless->place,
                         concat("'unless' forms a cycle: ", join_some(cycle.mapped(), 6)),
                         "each would be dropped for the other: remove one of the references");
    return;  // Every other package would repeat it.
  }
}

Components unit_components(const Map& map, bool with_test_edges) {
  std::vector<Graph::Edge> edges;
  for (const UnitId unit : map.units.ids()) {
    for (const auto& dependency : map.units[unit].depends) {
      if (with_test_edges || dependency.kind != DependencyKind::test)
        edges.push_back({unit.index, dependency.on.index});
    }
  }
  return find_components(Graph(map.units.size(), edges));
}

}  // namespace

void link_tasks(Loader& loader) {
  Map& map = loader.map;
  loader.class_is_input = Table<ClassId, bool>(map.classes.size());
  map.inputs = RelationBuilder(loader, &TaskSpec::inputs).build();
  map.needs = RelationBuilder(loader, &TaskSpec::needs).build();
  map.with = RelationBuilder(loader, &TaskSpec::with).build();
  map.unless = RelationBuilder(loader, &TaskSpec::unless).build();
  check_unless_cycles(loader);
}

void order_tasks(Loader& loader) {
  Map& map = loader.map;
  // Within a cycle, test edges give way: `a` may be tested with a `b` that is built from it.
  std::vector<uint32_t> units = unit_components(map, false).order;
  const Components cycles = unit_components(map, true);
  std::ranges::stable_sort(units, {}, [&](uint32_t unit) { return cycles.of_node[unit]; });
  std::vector<uint32_t> by_package;
  for (const uint32_t unit : units) {
    for (const TaskId task : map.units[UnitId{unit}].tasks) by_package.push_back(task.index);
  }
  for (const uint32_t node : find_components(map.needs.forward, by_package).order) {
    if (map.needs.is_task(node)) map.task_order.push_back({node});
  }
}

}  // namespace ciplan
