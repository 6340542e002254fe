// For code that reaches one piece of memory through two types, which C otherwise leaves undefined.
#pragma once

#include <algorithm>

#include "sema/context.h"

namespace pyxc::sema {

inline void allow_loose_aliasing(Context& cx) {
  constexpr const char* kFlag = "-fno-strict-aliasing";
  std::vector<std::string>& flags = cx.module.build_settings["extra_compile_args"];
  if (std::find(flags.begin(), flags.end(), kFlag) == flags.end()) flags.emplace_back(kFlag);
}

}  // namespace pyxc::sema
