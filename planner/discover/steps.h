// The steps of `discover_in` that follow the survey. Private to this folder.
#pragma once

#include "discover/discover.h"

namespace ciplan::discover {

// One for each directory that has projects which are packages, with its name and its edges.
void add_packages(Discovered& found);

void add_resolutions(const Tree& tree, Discovered& found);

// What the members of one workspace ask of their dependencies for each other. It has no readers if they ask nothing.
Resolution resolve_unification(const Tree& tree, const Discovered& found, size_t root);

void add_default_rules(const Tree& tree, Discovered& found);
void add_uses(const Tree& tree, Discovered& found);

// The packages that a workspace installs for, and the one that holds its root. Ascending.
std::vector<size_t> packages_served_by(const Discovered& found, size_t root);

}  // namespace ciplan::discover
