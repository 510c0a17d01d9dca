#include "cli/local_plan.h"

#include <algorithm>

#include "cli/path_operands.h"
#include "cli/planning.h"
#include "git/history/default_branch.h"
#include "git/history/diff.h"
#include "git/worktree/work_tree.h"
#include "report/figures.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// CI would pass the id of a real run.
constexpr std::string_view assumed_run = "of the base";

std::string abbreviated(const ObjectId& id) { return id.hex().substr(0, 7); }

class LocalPlanner {
 public:
  LocalPlanner(const Workspace& workspace, const Map& map, const Arguments& arguments)
      : workspace_(workspace),
        map_(map),
        arguments_(arguments),
        on_disk_(uses_work_tree(workspace, arguments)),
        head_(workspace.find_head()),
        planning_(workspace, map, head_, arguments) {}

  void select_tag(const std::string& tag) {
    planning_.select_tag(tag);
    subject_ = "The tag " + tag;
  }

  void select_paths(const std::vector<std::string>& operands) {
    FoundChange change = {paths_of_operands(workspace_, operands)};
    std::vector<std::string> names;
    for (const std::string& operand : operands) {
      const std::string path = path_from_top(workspace_, operand);
      const bool is_new = !workspace_.top().empty() && !operand_exists(workspace_, operand);
      names.push_back(concat(shown_root(path), is_new ? " (new)" : ""));
    }
    subject_ = concat("If ", join_some(names, 3), " changed");
    if (!workspace_.has_repository()) {
      change.warnings.push_back({"this is no git repository, so symlinks were not examined"});
    } else {
      add_links(change.paths);
    }
    if (change.paths.size() != operands.size()) subject_ += ": " + count_of(change.paths);
    planning_.select_change(std::move(change));
  }

  void select_branch() {
    const git::Repository& repository = workspace_.repository();
    if (!head_ && on_disk_ && !arguments_.has("--base") && !arguments_.has("--since")) {
      FoundChange change = {git::diff_work_tree(repository, std::nullopt)};
      subject_ = "Before the first commit: " + count_of(change.paths);
      planning_.select_change(std::move(change));
      return;
    }
    const git::Commit head = workspace_.head();
    const std::optional<std::string> branch = git::current_branch(repository);
    const auto [base, base_name] = choose_base(head, arguments_.has("--head") ? std::nullopt : branch);
    subject_ = concat(arguments_.value("--head").value_or(branch.value_or(abbreviated(head.id))), " against ",
                      base_name.empty() ? "no base" : base_name);
    Lack lack;
    FoundBases bases = find_bases(workspace_, base, head, lack);
    if (bases.unknown) {
      planning_.select_unknown(*bases.unknown);
      return;
    }
    bases_ = std::move(bases.commits);
    if (!bases_[0].id.hex().starts_with(base_name)) subject_ += concat(" (", abbreviated(bases_[0].id), ')');
    FoundChange change = on_disk_ ? change_on_disk() : find_change(workspace_, map_, base, head);
    if (!change.unknown) subject_ += ": " + count_of(change.paths) + (on_disk_ ? uncommitted(head, change.paths) : "");
    planning_.select_change(std::move(change));
  }

  LocalPlan finish() {
    if (!arguments_.has("--no-baseline")) planning_.request.baseline_run = assumed_run;
    Plan plan = planning_.finish();
    for (PlannedTask& task : plan.tasks) {
      if (task.reason.kind == Reason::Kind::baseline)
        task.reason.text = replace_all(task.reason.text, concat("run ", assumed_run), "the base");
    }
    return {std::move(planning_.request), std::move(plan), std::move(subject_), std::move(bases_)};
  }

 private:
  static std::string count_of(const ChangedPaths& paths) {
    const auto links = std::ranges::count_if(paths, [](const ChangedPath& path) { return !path.through.empty(); });
    const size_t direct = paths.size() - static_cast<size_t>(links);
    if (direct == 0) return "no changes";
    return amount(direct, "path") + (links == 0 ? "" : " and " + amount(static_cast<size_t>(links), "link"));
  }

  std::pair<Base, std::string> choose_base(const git::Commit& head, const std::optional<std::string>& branch) {
    if (const auto named = arguments_.value("--base")) return {{*named}, *named};
    if (const auto named = arguments_.value("--since")) return {{*named, false}, *named};
    const git::Repository& repository = workspace_.repository();
    std::optional<git::Branch> target;
    if (branch && map_.branches.matches(*branch)) target = git::find_remote_branch(repository, *branch, head.id);
    if (!target) target = git::find_default_branch(repository, head.id);
    if (target) return {{target->tip.hex()}, target->name == branch ? "its last commit" : target->name};
    const std::string hint = "name the branch to compare with: --base BRANCH";
    if (!on_disk_) throw Error(Exit::bad_input, "this clone has no default branch", hint);
    planning_.warnings.push_back({"this clone has no default branch, so only uncommitted work is counted", hint});
    return {{head.id.hex()}, "its last commit"};
  }

  void add_links(ChangedPaths& paths) const {
    if (paths.empty()) return;
    const git::Symlinks links = on_disk_ ? git::Symlinks::find_in_work_tree(workspace_.repository(), map_.where_links())
                                         : workspace_.symlinks(map_, workspace_.head());
    links.add_changed(paths);
  }

  [[nodiscard]] FoundChange change_on_disk() const {
    FoundChange change = {.paths = {}, .base = bases_[0].id.hex()};
    try {
      for (const git::Commit& base : bases_)
        std::ranges::move(git::diff_work_tree(workspace_.repository(), base.tree), std::back_inserter(change.paths));
      git::sort_and_unite(change.paths);
      add_links(change.paths);
    } catch (const git::NotFetched& absent) {
      change.unknown = absent.problems().front();
    }
    return change;
  }

  [[nodiscard]] std::string uncommitted(const git::Commit& head, const ChangedPaths& changed) const {
    if (changed.empty()) return {};
    if (bases_[0].tree == head.tree) return ", uncommitted";
    const auto count = std::ranges::count_if(git::diff_work_tree(workspace_.repository(), head.tree), [&](auto& edit) {
      return std::ranges::binary_search(changed, edit.path, {}, &ChangedPath::path);
    });
    return count == 0 ? "" : concat(", ", with_commas(static_cast<size_t>(count)), " uncommitted");
  }

  const Workspace& workspace_;
  const Map& map_;
  const Arguments& arguments_;
  bool on_disk_;
  std::optional<git::Commit> head_;
  Planning planning_;
  std::string subject_;
  std::vector<git::Commit> bases_;
};

}  // namespace

std::vector<Option> local_change_options() {
  std::vector<Option> options = {
      {"--base", "REV", "Compare from the merge base with this revision. Default: the default branch."},
      {"--since", "REV", "Compare from this revision itself."},
      {"--head", "REV", "Take the files and the map from this commit, not from disk."},
      {"--tag", "TAG", "Plan the release of this tag, which need not exist yet."},
      {"--no-baseline", "", "Do not assume a passed run of the base whose artifacts can be reused."},
  };
  for (const Option& option : adjusting_options()) options.push_back(option);
  return options;
}

bool uses_work_tree(const Workspace& workspace, const Arguments& arguments) {
  return !arguments.has("--head") && !workspace.top().empty();
}

Map load_local_map(const Workspace& workspace, const Arguments& arguments) {
  return workspace.load_map(uses_work_tree(workspace, arguments) ? std::nullopt : std::optional(workspace.head()));
}

LocalPlan make_local_plan(const Workspace& workspace, const Map& map, const Arguments& arguments,
                          const std::vector<std::string>& paths) {
  const std::string_view source = arguments.one_of({"--base", "--since", "--tag"});
  if (!paths.empty() && (!source.empty() || arguments.has("--head"))) {
    throw Error(Exit::bad_input, concat("a path and ", source.empty() ? "--head" : source, " cannot be used together"),
                "paths stand for the whole change: give one or the other");
  }
  LocalPlanner planner(workspace, map, arguments);
  if (!paths.empty()) {
    planner.select_paths(paths);
  } else if (source == "--tag") {
    planner.select_tag(*arguments.value(source));
  } else {
    planner.select_branch();
  }
  return planner.finish();
}

}  // namespace ciplan::cli
