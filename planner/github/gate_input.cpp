#include "github/gate_input.h"

#include "formats/json_reader.h"
#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

void require_of_plan(bool condition, std::string_view file_name, std::string_view fault) {
  if (condition) return;
  throw Error(Exit::bad_input, concat("the plan ", in_quotes(file_name), ' ', fault),
              "give the gate the file that 'ciplan plan' wrote, and use the same ciplan for both");
}

GatePlan::Matrix read_gate_matrix(std::string_view file_name, const Value& matrix, const Value& gate) {
  require_of_plan(matrix["include"].is_list(), file_name, "has no list of jobs for " + in_quotes(matrix.key));
  GatePlan::Matrix read{matrix.key, matrix["include"].items.size()};
  for (const Value& id : gate["jobs"][matrix.key].items) read.job_ids.push_back(id.text);
  if (read.job_ids.empty()) read.job_ids = {matrix.key};
  for (const Value& text : gate["fingerprints"][matrix.key].items) {
    const std::optional<Digest> fingerprint = parse_digest(text.text);
    require_of_plan(fingerprint.has_value(), file_name, "has a malformed fingerprint");
    read.earns.push_back(*fingerprint);
  }
  return read;
}

}  // namespace

GatePlan parse_gate_plan(std::string_view file_name, std::string_view bytes) {
  const Value document = parse_json(file_name, bytes);
  const Value& version = document["version"];
  require_of_plan(version.kind == Value::Kind::number, file_name, "has no version");
  require_of_plan(version.text == std::to_string(plan_format_version), file_name,
                  concat("is of version ", version.text, ", and this ciplan reads version ", plan_format_version));
  require_of_plan(document["matrices"].is_mapping(), file_name, "has no matrices");
  require_of_plan(document["reduced"].kind == Value::Kind::boolean, file_name, "does not say whether it is reduced");

  const Value& gate = document["gate"];
  GatePlan plan{.head = document["head"].is_null() ? "" : document["head"].text,
                .reduced = document["reduced"].is_true(),
                .has_fingerprints = gate["fingerprints"].is_mapping()};
  for (const Value& matrix : document["matrices"].items)
    plan.matrices.push_back(read_gate_matrix(file_name, matrix, gate));
  if (const Value* days = gate.find("max_age_days")) {
    require_of_plan(is_digits(days->text) && days->text.size() <= 9, file_name, "has a malformed 'max_age_days'");
    plan.max_age_days = static_cast<uint32_t>(std::stoul(days->text));
  }
  return plan;
}

Needs parse_needs(std::string_view file_name, std::string_view bytes) {
  const auto refuse = [&](std::string_view fault) {
    return Error(Exit::bad_input, concat(in_quotes(file_name), " is not the 'needs' context: ", fault),
                 "give it the value of toJSON(needs)");
  };
  Value document;
  try {
    document = parse_json(file_name, bytes);
  } catch (const Error& error) {
    throw refuse(error.problems()[0].message);
  }
  if (!document.is_mapping()) throw refuse("it holds no JSON object");
  Needs needs;
  for (const Value& job : document.items) {
    if (job["result"].kind != Value::Kind::string) throw refuse(concat(in_quotes(job.key), " has no result"));
    const auto [entry, fresh] = needs.try_emplace(job.key, NeededJob{job["result"].text});
    if (!fresh) throw refuse(concat(in_quotes(job.key), " is there twice"));
    for (const Value& output : job["outputs"].items) {
      if (!output.is_null() && !output.text.empty()) entry->second.outputs.insert(output.key);
    }
  }
  return needs;
}

}  // namespace ciplan::github
