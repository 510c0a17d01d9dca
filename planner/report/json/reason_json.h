// A reason, as both the plan and its explanation write it.
#pragma once

#include "engine/plan/plan.h"
#include "formats/json_output.h"

namespace ciplan {

// A chain longer than `longest_chain` has its middle left out.
inline Json reason_json(const Map& map, const Plan& plan, const Reason& reason, size_t longest_chain) {
  Json json;
  add_member(json, "kind", name_of(reason.kind));
  add_member(json, "text", reason.text);
  if (!reason.path.empty()) add_member(json, "path", reason.path);
  if (!reason.through.empty()) add_member(json, "through", reason.through);
  if (reason.rule.line != 0) add_member(json, "rule", map.locate(reason.rule));
  if (reason.chain) add_member(json, "chain", chain_names(map, plan.chains, *reason.chain, longest_chain));
  return json;
}

}  // namespace ciplan
