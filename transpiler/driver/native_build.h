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

}  // namespace pyxc::driver
