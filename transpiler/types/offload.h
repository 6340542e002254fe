// What sema tells the pass that offloads loops to devices (passes/offload.h).
#pragma once

namespace pyxc::types {

// Stands as a callee, with a function and a count. The calls of that function beside it run on the device of their
// arrays, not counting that many arguments at the start.
inline constexpr const char* kOffloadMark = "pyxc_offload_mark";

}  // namespace pyxc::types
