#include "cli/planning.h"

#include <utility>

#include "cli/console.h"
#include "map/selector.h"
#include "report/json/receipts_json.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

Settings read_settings(const Arguments& arguments) {
  Settings settings;
  for (const std::string& pair : arguments.values("--set")) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw Error(Exit::bad_input, concat("--set ", in_quotes(pair), " is not KEY=VALUE"),
                  "for example: --set os=linux");
    const std::string value = pair.substr(equals + 1);
    const auto [setting, fresh] = settings.try_emplace(pair.substr(0, equals), value);
    if (!fresh && setting->second != value) {
      throw Error(Exit::bad_input, concat("--set gives ", in_quotes(setting->first), " two values"),
                  "give each key once");
    }
  }
  return settings;
}

std::vector<Demand> read_demands(const Map& map, const Arguments& arguments, std::string_view option) {
  std::vector<Demand> demands;
  for (const std::string& selector : arguments.values(option)) {
    try {
      demands.push_back({select_tasks(map, selector), concat(option, ' ', selector)});
    } catch (const Error& error) {
      throw Error(Exit::bad_input, concat(option, ": ", error.problems()[0].message), error.problems()[0].hint);
    }
  }
  return demands;
}

}  // namespace

std::vector<Option> adjusting_options() {
  return {
      {"--set", "KEY=VALUE", "Drop the rules, tasks and rows that contradict this. Repeatable.",
       Option::Count::repeated},
      {"--force", "SELECTOR", "Run these tasks, or 'all', whatever changed or passed. Repeatable.",
       Option::Count::repeated},
      {"--skip", "SELECTOR", "Leave these tasks out, and mark the plan as reduced. Repeatable.",
       Option::Count::repeated},
  };
}

Planning::Planning(const Workspace& workspace, const Map& map, std::optional<git::Commit> head,
                   const Arguments& arguments)
    : workspace_(workspace), map_(map), head_(std::move(head)), strict_(arguments.has("--strict")) {
  request.settings = read_settings(arguments);
  request.force = read_demands(map, arguments, "--force");
  request.skip = read_demands(map, arguments, "--skip");
  request.baseline_run = arguments.value("--baseline-run").value_or("");
  check_run_id("--baseline-run", request.baseline_run);
}

void Planning::select_change(FoundChange change) {
  warnings.insert(warnings.end(), change.warnings.begin(), change.warnings.end());
  if (change.unknown) {
    select_unknown(*change.unknown);
    return;
  }
  base_ = std::move(change.base);
  request.scope = std::move(change.paths);
}

void Planning::select_unknown(const Problem& why) {
  if (strict_) throw Error(Exit::environment, "the change cannot be known: " + why.message, why.hint);
  warnings.push_back({"everything runs, since the change cannot be known: " + why.message, why.hint});
  request.scope = Everything{"the change cannot be known: " + why.message};
}

void Planning::select_tag(std::string_view tag) {
  if (tag.starts_with(git::tag_refs)) tag.remove_prefix(git::tag_refs.size());
  std::vector<std::string> existing;
  if (workspace_.has_repository()) existing = workspace_.repository().references(git::tag_refs);
  request.scope = resolve_tag(map_, tag, existing);
}

void Planning::add_fingerprints() {
  if (std::exchange(fingerprints_tried_, true)) return;
  const ObjectId tree = head_ ? head_->tree : workspace_.head().tree;
  try {
    fingerprints_ = fingerprints_of(workspace_.repository(), map_, tree, request.settings);
  } catch (const git::NotFetched& absent) {
    warnings.push_back({"there are no fingerprints, so receipts are not used: " + absent.problems()[0].message,
                        absent.problems()[0].hint});
  }
}

void Planning::add_receipts(const std::vector<std::string>& files) {
  if (files.empty()) return;
  add_fingerprints();
  receipts_.emplace();
  for (const std::string& file : files) {
    Receipts read = read_receipts(file, warnings);
    read.drop_expired(now(), map_.receipt_days);
    receipts_->add_all(read);
  }
}

Plan Planning::finish() {
  request.fingerprints = fingerprints_ ? &*fingerprints_ : nullptr;
  request.receipts = fingerprints_ && receipts_ ? &*receipts_ : nullptr;
  Plan plan = make_plan(map_, request);
  plan.base = base_;
  if (head_) plan.head = head_->id.hex();
  plan.warnings.insert(plan.warnings.begin(), warnings.begin(), warnings.end());
  return plan;
}

Fingerprints fingerprints_of(const git::Repository& repository, const Map& map, const ObjectId& tree,
                             const Settings& settings) {
  FingerprintBuilder builder(map);
  git::walk_files_and_targets(repository, tree, map.where_links(), [&](const TrackedFile& file) { builder.add(file); });
  return builder.finish(settings);
}

Receipts read_receipts(const std::string& file, std::vector<Problem>& warnings) {
  std::string fault = "it does not exist";
  try {
    if (const std::optional<std::string> bytes = read_file_if_present(file)) return parse_receipts(file, *bytes);
  } catch (const Error& error) {
    fault = error.problems()[0].message;
  }
  warnings.push_back({concat("the receipts file ", in_quotes(file), " counts as no receipts: ", fault),
                      "'ciplan gate --receipts' writes a new one"});
  return {};
}

void check_run_id(std::string_view option, const std::string& id) {
  if (id.size() > max_run_id_bytes || printable(id) != id) {
    throw Error(Exit::bad_input, concat(option, ' ', in_quotes(id), " is not a usable run id"),
                concat("give at most ", max_run_id_bytes, " bytes of plain text"));
  }
}

}  // namespace ciplan::cli
