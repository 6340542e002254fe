// A kernel of another module is compiled into its caller's, and goes stale if that module changes. A mark is a checksum
// of a module's source, by which the dispatcher finds out. runtime/numba/tables.py computes the same for plain Python.
#pragma once

#include <cstdint>
#include <string_view>

namespace pyxc::sema::kernels {

// The global in which a built module has its own mark.
inline constexpr std::string_view kSourceMarkName = "__pyxc_source__";

// The CRC-32 of each line of code after its depth, so that comment lines and the kind of white space play no part.
uint32_t source_mark(std::string_view text);

}  // namespace pyxc::sema::kernels
