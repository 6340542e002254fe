// From a module's generated code to the bytes of its extension: the cache, or else the C compiler and the linker.
#pragma once

#include "driver/recipe.h"

namespace pyxc::driver {

struct NativeModule {
  std::string image;
  bool from_cache = false;
};

// Throws Failure, also for a symbol that nothing defines.
NativeModule build_native(const Translation& translation, Recipe recipe, const Session& session);

struct CompilerRemarks {
  std::string compiler;   // the name of its program
  std::string absence;    // why there are none
  std::string file_name;  // that they cite
  std::string text;
};

// Compiles `code` as a build would, but only for what the compiler prints when it is given `flags_for(is_clang)`.
CompilerRemarks ask_compiler(const std::string& code, Recipe recipe, Words (*flags_for)(bool), const Session& session);

}  // namespace pyxc::driver
