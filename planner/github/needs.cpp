#include "github/needs.h"

#include "formats/json.h"
#include "support/text.h"

namespace ciplan::github {

JobResults parse_needs(std::string_view file_name, std::string_view bytes) {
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
  JobResults needs;
  for (const Value& job : document.items) {
    if (job["result"].kind != Value::Kind::string) throw refuse(concat(in_quotes(job.key), " has no result"));
    const auto [entry, fresh] = needs.try_emplace(job.key, JobResult{job["result"].text});
    if (!fresh) throw refuse(concat(in_quotes(job.key), " is there twice"));
    for (const Value& output : job["outputs"].items) {
      if (!output.is_null() && !output.text.empty()) entry->second.outputs.insert(output.key);
    }
  }
  return needs;
}

}  // namespace ciplan::github
