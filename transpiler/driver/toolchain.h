// The C and C++ compilers, and the flags that the user's environment adds.
#pragma once

#include "driver/files.h"
#include "driver/text.h"

namespace pyxc::driver {

enum class Language : uint8_t { C, Cpp };

struct Compiler {
  Words command;         // with any launcher and flags that CC or CXX holds
  std::string identity;  // changes when the compiler is replaced; found without running it
  bool is_clang = false;
  bool has_launcher = false;  // such as ccache, which is no part of its identity
};

// From CC or CXX, or else the first of the usual names. Throws Failure, with the cure.
Compiler find_compiler(Language language);
// Whether to compile as C++ the code that is valid in both languages: yes, unless the user has chosen only a C
// compiler, or has no other.
bool prefers_cpp();
Words find_archiver();

// CPPFLAGS, then CFLAGS or CXXFLAGS. As with setuptools, CFLAGS stands in for an unset CXXFLAGS.
Words environment_compile_flags(Language language);
Words environment_link_flags();
// Whether the last -O flag is -O0.
bool disables_optimisation(const Words& flags);
// What else in the environment changes a compiler's output, for a cache key.
Words toolchain_environment(const Words& flags);
// Where these flags and the environment make a compiler look for headers.
std::vector<Path> header_folders_of(const Words& flags);

// What all generated code and the runtime are compiled and linked with, here and in a generated project.
Words code_flags();
Words module_link_flags();
// That let a profiler name the line of each instruction, and change none.
Words line_table_flags();
const char* native_cpu_flag();

}  // namespace pyxc::driver
