// Go modules, and the packages in them. Other folders reach all this through the `Ecosystem`: ecosystems/ecosystem.h
// has the contracts.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem go_ecosystem();

Tools go_tools(const CommandContext& context);
Commands go_commands(const CommandContext& context);

// A line of go.mod or go.work. Inside a block, the verb is the block's.
struct GoDirective {
  std::string verb;
  std::vector<std::string> words;
  Place place;
  bool is_indirect = false;
};

// Throws an Error for a line that is no directive.
std::vector<GoDirective> read_go_directives(const SourceFile& file);

// go.mod and go.work.
void read_go(const Tree& tree, Manifest& manifest);

// Empty if the directory has no go.mod that can be read.
std::string go_module_name(const Tree& tree, std::string_view directory);

// What a source file says before its first declaration.
struct GoHeader {
  struct Import {
    std::string path;
    Place place;
  };

  bool is_program = false;
  bool has_constraint = false;  // A `//go:build` line.
  std::vector<Import> imports = {};
};

GoHeader read_go_header(const SourceFile& file);

// What `//go:embed` takes in, and the paths that a file mentions.
References go_references(const SourceFile& file);

// Whether it is a source file that the go command would look at, if it came to that folder.
bool is_go_source(std::string_view path);

// Whether `./...` passes over it. It is then compiled only if something imports it.
bool is_ignored_go_folder(std::string_view below_module);

std::vector<Manifest> split_go_module(const Tree& tree, Manifest& module, const Folders& undivided);
std::optional<std::string> go_import_path(const Tree& tree, std::string_view path);

}  // namespace ciplan::ecosystems
