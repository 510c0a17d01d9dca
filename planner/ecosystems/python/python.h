// Python: pip, setuptools, uv, Poetry, PDM and Hatch. These are shared by the files of this folder. Other folders reach
// them through the `Ecosystem`: ecosystems/ecosystem.h has the contracts.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"
#include "ecosystems/tokens.h"

namespace ciplan::ecosystems {

Ecosystem python_ecosystem();

Tools python_tools(const CommandContext& context);
Commands python_commands(const CommandContext& context);
Commands python_workspace_commands(const CommandContext& context);

extern const Syntax python_syntax;

// pyproject.toml, setup.cfg, setup.py and the requirements files beside them.
void read_python(const Tree& tree, Manifest& manifest);

void read_setup_cfg(const Tree& tree, const SourceFile& file, Manifest& manifest);

// Never runs the script. It takes the strings given to `setup`, directly or through variables, and notes
// where a list is computed.
void read_setup_py(const SourceFile& file, Manifest& manifest);

// Whether it is a requirements.txt that lies beside code, as a service has it in place of a manifest.
bool is_python_service(const Tree& tree, std::string_view path);

Lockfile read_uv_lockfile(const SourceFile& file);
Lockfile read_poetry_lockfile(const SourceFile& file);

ImportNames python_import_names(const Tree& tree, const Manifest& manifest);
References python_references(const SourceFile& file);

// What lies beside the code of a package, and is not installed with it.
constexpr std::string_view beside_python_code = "{doc,docs,example,examples,benchmarks,scripts,test,tests}/";

// PEP 503: "My_Pkg.core" is "my-pkg-core".
std::string normalize_python_name(std::string_view name);

// The names in the brackets of "name[a, b]>=1".
std::vector<std::string> extras_asked_by(std::string_view text);

// Adds a PEP 508 string or a path, with the purpose and extra of `pattern`. Throws an Error if the text is neither.
void add_python_requirement(const SourceFile& file, Place place, std::string_view text, const Requirement& pattern,
                            Manifest& manifest);

// The same for each line of a file, and of the files that it includes. A missing file is an unread list.
void add_requirements_file(const Tree& tree, const std::string& path, const Requirement& pattern, Manifest& manifest);

}  // namespace ciplan::ecosystems
