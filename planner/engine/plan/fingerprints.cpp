// Fingerprints are selection with hashes in place of flags. Each file is classified, and added to the
// hash of whatever its change would set off: a class of a unit, a rule, or everything. The hashes are
// then gathered along `inputs` and `needs`, forwards, where selection walks the same graphs backwards.
#include "engine/plan/fingerprints.h"

#include "engine/plan/selection.h"
#include "support/graph.h"

namespace ciplan {
namespace {

// Change this with anything that alters what a fingerprint covers: it ends all earlier receipts.
constexpr std::string_view fingerprint_format = "ciplan fingerprint 1";

void add_fields(Sha256& hash, const Fields& fields) {
  hash.number(static_cast<uint32_t>(fields.size()));
  for (const Value& field : fields)
    add_fields(hash.number(static_cast<uint32_t>(field.kind)).text(field.key).text(field.text), field.items);
}

}  // namespace

Digest Fingerprints::of(TaskId task, RowId row) const {
  Sha256 hash;
  hash.bytes(tasks_[task]).bytes(rows_[row]);
  for (const RuleId rule : rules_on_some_rows_[task]) {
    if (map_->takes(map_->rules[rule].effect.filter, row)) hash.bytes(rules_[rule]);
  }
  return hash.digest();
}

Digest Fingerprints::of(TaskId task) const {
  Sha256 hash;
  for (const RowId row : map_->tasks[task].rows) hash.bytes(of(task, row));
  return hash.digest();
}

Table<UnitId, Digest> digest_discovered(const Map& map) {
  Table<PackageId, Sha256> hashes(map.packages.size());
  for (const discover::Resolution& resolution : map.discovered->resolutions) {
    for (const discover::Resolution::Reader& reader : resolution.readers)
      hashes[map.package_of_discovered[reader.package]]
          .text(resolution.paths[0])
          .number(static_cast<uint32_t>(resolution.kind));
  }
  Table<UnitId, Digest> digests;
  for (const Unit& unit : map.units) {
    Sha256 hash = hashes[unit.package];
    hash.text(unit.name).text(unit.root.value_or("/")).text(map.packages[unit.package].manager_name);
    for (const Dependency<UnitId>& edge : unit.depends) {
      if (edge.kind != DependencyKind::test)
        hash.text(map.units[edge.on].name).number(static_cast<uint32_t>(edge.kind));
    }
    digests.add(hash.digest());
  }
  return digests;
}

FingerprintBuilder::FingerprintBuilder(const Map& map)
    : map_(map), classifier_(map), rules_(map.rules.size()), classes_(map.inputs.extras.size()) {
  if (!map.discovered) return;
  const Table<UnitId, Digest> discovered = digest_discovered(map);
  for (const UnitId unit : map.units.ids()) add_to_source(unit, discovered[unit]);
  for (const discover::Resolution& resolution : map.discovered->resolutions) {
    for (const discover::Resolution::Reader& reader : resolution.readers) {
      for (const UnitId unit : map.packages[map.package_of_discovered[reader.package]].units)
        add_to_source(unit, reader.digest);
    }
  }
}

void FingerprintBuilder::add_to_source(UnitId unit, const Digest& digest) {
  if (const auto node = map_.inputs.class_node(unit, source_class))
    classes_[*node - map_.inputs.task_count].bytes(digest);
}

void FingerprintBuilder::add(const TrackedFile& file) {
  const auto add_to = [&](Sha256& hash) {
    hash.text(file.path).number(static_cast<uint32_t>(file.mode)).bytes(file.id.bytes);
    if (file.mode == FileMode::symlink) hash.text(file.leads_to);
  };
  for (const Verdict& verdict : classifier_.classify_bytes(file.path, file.mode)) {
    switch (verdict.effect->kind) {
      case Effect::Kind::classes:
        for (const ClassId file_class : verdict.effect->classes) {
          if (const auto node = map_.inputs.class_node(*verdict.owner, file_class))
            add_to(classes_[*node - map_.inputs.task_count]);
        }
        break;
      case Effect::Kind::tasks:
        add_to(verdict.rule ? rules_[*verdict.rule] : unowned_);
        break;
      case Effect::Kind::all:
      case Effect::Kind::error:
        add_to(everything_);
        break;
      case Effect::Kind::none:
        break;
    }
  }
}

std::vector<Digest> FingerprintBuilder::digest_inputs() const {
  std::vector<Digest> own(map_.inputs.forward.size());
  for (size_t extra = 0; extra < classes_.size(); ++extra) {
    if (map_.inputs.extras[extra].files) own[map_.inputs.task_count + extra] = classes_[extra].digest();
  }
  return digest_reachable(map_.inputs.forward, own);
}

Fingerprints FingerprintBuilder::finish(const Settings& settings) const {
  Fingerprints result(map_);
  std::vector<Digest> own = digest_inputs();
  own.resize(map_.tasks.size());
  own.resize(map_.needs.forward.size());
  const auto add_to_tasks = [&](const std::vector<TaskId>& tasks, const Digest& files) {
    for (const TaskId task : tasks) own[task.index] = Sha256().bytes(own[task.index]).bytes(files).digest();
  };
  add_to_tasks(map_.unowned.tasks, unowned_.digest());
  result.rules_on_some_rows_ = Table<TaskId, std::vector<RuleId>>(map_.tasks.size());
  for (const RuleId rule : map_.rules.ids()) {
    const Effect& effect = map_.rules[rule].effect;
    result.rules_.add(rules_[rule].digest());
    if (!effect.filter) {
      add_to_tasks(effect.tasks, result.rules_[rule]);
      continue;
    }
    for (const ReachedTask& reached : tasks_and_users(map_, effect.tasks, effect.filter))
      result.rules_on_some_rows_[reached.task].push_back(rule);
  }
  const std::vector<Digest> with_needs = digest_reachable(map_.needs.forward, own);
  for (const TaskId task : map_.tasks.ids())
    result.tasks_.add(Sha256().text(map_.tasks[task].id).bytes(with_needs[task.index]).digest());

  Sha256 common;
  add_fields(common.text(fingerprint_format), map_.document.items);
  common.bytes(everything_.digest()).number(static_cast<uint32_t>(settings.size()));
  for (const auto& [key, value] : settings) common.text(key).text(value);
  for (const Row& row : map_.rows) {
    Sha256 hash = common;
    add_fields(hash.text(map_.matrices[row.matrix].name), row.columns);
    result.rows_.add(hash.digest());
  }
  return result;
}

}  // namespace ciplan
