// What the fuzzers of the compiler share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/diagnostics.h"
#include "watchdog.h"

namespace pyxc::fuzz {

inline std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds, const char* promise) {
  if (holds) return;
  fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

inline void require_printable(const Diagnostics& diagnostics, const SourceManager& sources) {
  for (const Diagnostic& each : diagnostics.all()) {
    require(!each.loc.known() || each.loc.line <= sources.file(each.loc.file).line_starts.size() + 1,
            "a diagnostic lies inside its file");
    require(!render(each, sources).empty(), "a diagnostic can be printed");
  }
}

// Whether the text is better read as a .pyx than as a .py.
inline bool looks_like_cython(std::string_view text) {
  for (const std::string_view word : {"cdef ", "cpdef ", "ctypedef ", "cimport "}) {
    if (text.find(word) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace pyxc::fuzz
