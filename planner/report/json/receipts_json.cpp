#include "report/json/receipts_json.h"

#include "formats/json_reader.h"
#include "formats/json_writer.h"
#include "support/text.h"

namespace ciplan {

std::string receipts_json(const Receipts& receipts) {
  std::map<std::pair<int64_t, std::string_view>, std::vector<std::string>> runs;
  for (const auto& [fingerprint, receipt] : receipts.all())
    runs[{receipt.time, receipt.run_id}].push_back(to_hex(fingerprint));
  JsonWriter json(2);
  json.begin_object().key("version").integer(receipts_format_version).key("runs").begin_array();
  for (const auto& [run, fingerprints] : runs) {
    json.begin_object().key("run_id").string(run.second).key("time").integer(run.first);
    json.key("fingerprints").strings(fingerprints).end_object();
  }
  return json.end_array().end_object().take() + '\n';
}

Receipts parse_receipts(std::string_view file_name, std::string_view bytes) {
  const auto require = [](bool condition, const auto&... fault) {
    if (!condition) throw Error(Exit::bad_input, concat(fault...));
  };
  const Value document = parse_json(file_name, bytes);
  const Value& version = document["version"];
  require(version.kind == Value::Kind::number, "it has no version");
  require(version.text == std::to_string(receipts_format_version), "it is of version ", version.text,
          ", and this ciplan reads version ", receipts_format_version);
  require(document["runs"].is_list(), "it has no list of runs");
  Receipts receipts;
  for (const Value& run : document["runs"].items) {
    const Value& id = run["run_id"];
    const Value& time = run["time"];
    require(id.kind == Value::Kind::string && !id.text.empty() && id.text.size() <= max_run_id_bytes,
            "a run has no usable id");
    require(time.kind == Value::Kind::number && is_digits(time.text) && time.text.size() <= 15, "a run has no time");
    require(run["fingerprints"].is_list(), "a run has no list of fingerprints");
    const Receipt receipt{id.text, std::stoll(time.text)};
    for (const Value& text : run["fingerprints"].items) {
      const std::optional<Digest> fingerprint = parse_digest(text.text);
      require(fingerprint.has_value(), "a fingerprint is malformed");
      receipts.add(*fingerprint, receipt);
    }
  }
  return receipts;
}

}  // namespace ciplan
