// What one module needs from the C compiler and the linker: its `# distutils:` settings and the command line's.
#pragma once

#include "driver/toolchain.h"
#include "driver/translation.h"

namespace pyxc::driver {

struct Recipe {
  Language language = Language::Cpp;
  bool is_valid_as_both = false;  // no code of the user's decides the language
  bool needs_cpp_library = false;
  bool uses_openmp = false;
  Words runtime_groups;   // see driver/numba_interface.h
  Words header_packages;  // the Python packages whose headers it includes; each has a `get_include`
  // All paths are full ones.
  Words include_folders;  // the source's own folder first
  Words library_folders;
  Words runtime_library_folders;
  Words sources;
  Words objects;
  Words depends;
  Words libraries;
  Words macros;
  Words undefined_macros;
  Words compile_arguments;
  Words link_arguments;
};

// Throws Failure for a listed file that does not exist. Warns of settings that it does not know.
Recipe make_recipe(Translation& translation, const Options& options);

Language language_of(const Path& source);

// The flags for generated code in the recipe's language, beyond `code_flags`.
Words language_flags(const Recipe& recipe);

}  // namespace pyxc::driver
