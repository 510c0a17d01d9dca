// YAML in and out: the only place for yaml-cpp, which reads what people write, and libyaml, which reads lockfiles.
#pragma once

#include <vector>

#include "formats/value.h"
#include "support/error.h"

namespace ciplan {

// Reads the one document of a decoded YAML or JSON file, with aliases and `<<` expanded. A scalar is a
// string unless it is a plain canonical integer, or a boolean or null as a workflow spells them: `true`,
// `True`, `TRUE`, the same of `false` and `null`, and `~`. Throws an Error (bad input) for bad syntax,
// for what yaml-cpp would misread in silence, and past the limits of formats/limits.h.
// Mistakes that leave the rest readable, such as a duplicate key, go to `mistakes` if that is given.
Value parse_yaml(const SourceFile& file, std::vector<Problem>* mistakes = nullptr);

// Reads each document of a large file that a program wrote, such as a lockfile, several times as fast. Every scalar is
// a string, and no value has a place. Throws an Error (bad input) for bad syntax or an alias, and past the limits of
// nesting and of generated values.
std::vector<Value> parse_generated_yaml(const SourceFile& file);

// Plain where every YAML reader takes it for this very string, and otherwise quoted.
std::string yaml_string(std::string_view text);

// Between single quotes, where a glob's backslashes need no escape.
std::string yaml_single_quoted(std::string_view text);

}  // namespace ciplan
