// The line of the user's source that this thread is working on, for a fault that has no place of its own: an internal
// error, a crash, or a limit that is reached far from any syntax.
#pragma once

#include <bitset>

#include "base/source.h"

namespace pyxc {

struct Whereabouts {
  static constexpr FileId kMostFiles = 4096;

  const SourceManager* sources = nullptr;  // null outside a translation
  std::bitset<kMostFiles> is_stub;         // a line of pyxc's own would tell the user nothing
  Loc loc;
};

inline constinit thread_local Whereabouts whereabouts;

inline void note_position(Loc loc) {
  if (loc.known() && !(loc.file < Whereabouts::kMostFiles && whereabouts.is_stub[loc.file])) whereabouts.loc = loc;
}

}  // namespace pyxc
