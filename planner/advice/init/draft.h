// The former names, until the commands use those of first_map.h.
#pragma once

#include "advice/init/first_map.h"
#include "advice/init/workflow.h"

namespace ciplan::manifests {

using ciplan::fit_workflow;
using ecosystems::Project;
using ecosystems::Survey;
using ecosystems::SurveyOptions;
using Draft = FirstMap;
using DraftPackage = FirstMap::Package;
using Ecosystem = const ecosystems::Ecosystem*;

}  // namespace ciplan::manifests

namespace ciplan::ecosystems {

inline std::string_view name_of(const Ecosystem* ecosystem) { return ecosystem->name; }
inline FirstMap draft_map(const SourceTree& tree, const Survey& survey) { return make_first_map(tree, survey); }

}  // namespace ciplan::ecosystems
