// How the iterations of a parallel loop are dealt to threads. The checked tree and the IR share it.
#pragma once

#include <cstdint>

namespace pyxc::types {

// In the order of the runtime's PYXC_SCHEDULE constants.
enum class Schedule : uint8_t { Static, Dynamic, Guided, Runtime };

}  // namespace pyxc::types
