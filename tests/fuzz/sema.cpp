// Fuzzes semantic analysis. What it accepts goes on through lowering, the passes and the emitter.
#include "fuzzing.h"
#include "translation.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  restart_watchdog();
  const std::string_view source = pyxc::fuzz::as_text(data, size);
  pyxc::fuzz::translate({pyxc::fuzz::looks_like_cython(source) ? "input.pyx" : "input.py", source});
  return 0;
}
