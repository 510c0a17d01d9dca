#include "report/graph.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "support/text.h"

namespace ciplan {
namespace {

// From the most worth drawing to the least.
enum class NodeMark : uint8_t { changed, runs, supplies, idle, plain };

struct NodeStyle {
  std::string_view name;
  std::string_view fill;
  std::string_view stroke;
  std::string_view text;
};

// Fill and text are both given, so that they suit light and dark pages.
constexpr std::array<NodeStyle, 4> node_styles = {{{"changed", "#ffd8a8", "#bc4c00", "#1f2328"},
                                                   {"runs", "#b6e3ff", "#0969da", "#1f2328"},
                                                   {"supplies", "#dafbe1", "#1a7f37", "#1f2328"},
                                                   {"idle", "#f6f8fa", "#d0d7de", "#656d76"}}};

struct GraphNode {
  NodeMark mark = NodeMark::plain;
  uint32_t distance = UINT32_MAX;  // From the change.
  std::string note = {};           // A second line, so that colour is never the only sign.
};

Table<UnitId, GraphNode> mark_nodes(const Map& map, const Plan* plan) {
  Table<UnitId, GraphNode> nodes(map.units.size(), {plan == nullptr ? NodeMark::plain : NodeMark::idle});
  for (const UnitId unit : map.units.ids()) {
    if (map.units[unit].retired) nodes[unit] = {.mark = NodeMark::idle, .note = "retired"};
  }
  if (plan == nullptr) return nodes;
  Table<UnitId, std::vector<std::string>> running(map.units.size());
  for (const PlannedTask& planned : plan->tasks) {
    const Task& task = map.tasks[planned.task];
    GraphNode& node = nodes[task.unit];
    node.mark = std::min(node.mark, planned.action == Action::run ? NodeMark::runs : NodeMark::supplies);
    node.note = name_of(planned.action);
    if (planned.action == Action::run) running[task.unit].push_back(task.name);
    if (!planned.reason.chain) continue;
    const ChainLink& last = plan->chains[*planned.reason.chain];
    node.distance = std::min(node.distance, last.length);
    // A chain starts at a unit, and not at a task, when that unit's own files changed.
    if (const ChainLink& first = plan->chains[last.first]; !first.task) nodes[first.unit].mark = NodeMark::changed;
  }
  for (const UnitId unit : map.units.ids()) {
    GraphNode& node = nodes[unit];
    if (!running[unit].empty()) node.note = "run " + join_some(running[unit], 4);
    if (node.mark == NodeMark::changed) node.note = node.note.empty() ? "changed" : "changed, " + node.note;
  }
  return nodes;
}

// Mermaid reads a label as Markdown and then as HTML, so all punctuation that either knows becomes an entity.
std::string mermaid_label(std::string_view text) {
  std::string label;
  for (const char c : printable(text)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool inner = !label.empty() && (c == '-' || c == ' ' || c == ',' || c == '/');
    const bool plain = byte >= 0x80 || std::isalnum(byte) != 0 || inner;
    label += plain ? std::string(1, c) : concat('#', unsigned{byte}, ';');
  }
  return label;
}

std::string dot_label(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

class GraphWriter {
 public:
  GraphWriter(const Map& map, const GraphOptions& options)
      : map_(map), is_dot_(options.format == GraphFormat::dot), nodes_(mark_nodes(map, options.plan)) {}

  [[nodiscard]] const GraphNode& node(UnitId unit) const { return nodes_[unit]; }
  [[nodiscard]] size_t edge_count() const { return edge_count_; }

  std::string write(std::span<const UnitId> units, const std::string& caption) {
    Table<UnitId, bool> drawn(map_.units.size());
    for (const UnitId unit : units) drawn[unit] = true;
    std::string out = is_dot_ ? "digraph ciplan {\n  node [shape=box, style=\"rounded,filled\", fillcolor=white, "
                                "fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n"
                              : "flowchart TD\n";
    for (const UnitId unit : map_.units.ids()) {
      if (drawn[unit]) out += is_dot_ ? dot_node(unit) : mermaid_node(unit);
    }
    edge_count_ = 0;
    for (const UnitId unit : map_.units.ids()) {
      for (const Dependency<UnitId>& dependency : map_.units[unit].depends) {
        if (!drawn[unit] || !drawn[dependency.on]) continue;
        out += concat("  n", unit.index, edge_to(dependency), '\n');
        ++edge_count_;
      }
    }
    if (is_dot_) return concat(out, caption.empty() ? "" : concat("  label=\"", caption, "\";\n"), "}\n");
    if (!caption.empty()) out += concat("  more([\"", caption, "\"])\n");
    return out + mermaid_classes(units);
  }

 private:
  [[nodiscard]] const NodeStyle* style_of(UnitId unit) const {
    const NodeMark mark = nodes_[unit].mark;
    return mark == NodeMark::plain ? nullptr : &node_styles.at(static_cast<size_t>(mark));
  }

  [[nodiscard]] std::string mermaid_node(UnitId unit) const {
    std::string line = concat("  n", unit.index, "[\"", mermaid_label(map_.units[unit].name));
    if (!nodes_[unit].note.empty()) line += "<br>" + mermaid_label(nodes_[unit].note);
    const NodeStyle* style = style_of(unit);
    return concat(line, "\"]", style == nullptr ? "" : concat(":::", style->name), '\n');
  }

  [[nodiscard]] std::string mermaid_classes(std::span<const UnitId> units) const {
    std::string out;
    for (const NodeStyle& style : node_styles) {
      if (std::ranges::none_of(units, [&](UnitId unit) { return style_of(unit) == &style; })) continue;
      out += concat("  classDef ", style.name, " fill:", style.fill, ",stroke:", style.stroke, ",color:", style.text,
                    '\n');
    }
    return out;
  }

  [[nodiscard]] std::string dot_node(UnitId unit) const {
    std::string line = concat("  n", unit.index, " [label=\"", dot_label(map_.units[unit].name));
    if (!nodes_[unit].note.empty()) line += "\\n" + dot_label(nodes_[unit].note);
    if (const NodeStyle* style = style_of(unit))
      line += concat("\", fillcolor=\"", style->fill, "\", color=\"", style->stroke, "\", fontcolor=\"", style->text);
    return line + "\"];\n";
  }

  [[nodiscard]] std::string edge_to(const Dependency<UnitId>& dependency) const {
    const std::string target = concat(" n", dependency.on.index);
    const std::string_view kind = name_of(dependency.kind);
    const bool is_test = dependency.kind == DependencyKind::test;
    if (dependency.kind == DependencyKind::build) return is_dot_ ? concat(" ->", target, ';') : " -->" + target;
    if (is_dot_) return concat(" ->", target, " [label=", kind, is_test ? ", style=dashed" : "", "];");
    return concat(is_test ? " -.->|" : " -->|", kind, '|', target);
  }

  const Map& map_;
  bool is_dot_;
  Table<UnitId, GraphNode> nodes_;
  size_t edge_count_ = 0;
};

}  // namespace

Drawing draw_graph(const Map& map, const GraphOptions& options) {
  GraphWriter writer(map, options);
  const auto is_idle = [&](UnitId unit) { return writer.node(unit).mark == NodeMark::idle; };
  std::vector<UnitId> units;
  for (const UnitId unit : map.units.ids()) {
    if (!options.only_affected || !is_idle(unit)) units.push_back(unit);
  }
  std::ranges::stable_sort(units, {},
                           [&](UnitId unit) { return std::pair(writer.node(unit).mark, writer.node(unit).distance); });

  Drawing drawing;
  const auto draw_first = [&](size_t count) {
    const size_t cut = units.size() - count;
    drawing.left_out =
        cut == 0 ? "" : concat(cut, " of ", counted(units.size(), "package"), cut == 1 ? " is" : " are", " not drawn");
    drawing.text = writer.write(std::span(units).first(count), drawing.left_out);
    return writer.edge_count() <= options.limits.edges && drawing.text.size() <= options.limits.characters;
  };
  if (draw_first(units.size())) return drawing;
  size_t fits = 0;
  size_t too_many = static_cast<size_t>(std::ranges::find_if(units, is_idle) - units.begin()) + 1;
  while (fits + 1 < too_many) {
    const size_t middle = (fits + too_many) / 2;
    (draw_first(middle) ? fits : too_many) = middle;
  }
  draw_first(fits);
  return drawing;
}

}  // namespace ciplan
