// Fuzzes the reader of declaration files. The input stands for subject.kernels.
#include "fuzzing.h"
#include "translation.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  restart_watchdog();
  static const std::string kPath = PYXC_CHECKOUT "/tests/fuzz/subject.py";
  static const std::string kSource = pyxc::fuzz::read_file(kPath);
  pyxc::fuzz::translate({kPath, kSource, pyxc::fuzz::as_text(data, size)});
  return 0;
}
