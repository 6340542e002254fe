// Finds the CPU's level. Only a module with cloned loops links this in.
#include "pyxc/cpu.h"

int pyxc_cpu_level = PYXC_CPU_BASELINE;

#ifdef __x86_64__
#include <cpuid.h>

// The register files that the operating system must save.
enum { STATE_AVX = 0x6, STATE_AVX512 = 0xe6 };

// The compiler's own detection would add 4 KB to the module.
static int supported_level(void) {
  unsigned a, b, c, d, state;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX) || !(c & bit_FMA))
    return PYXC_CPU_BASELINE;
  __asm__("xgetbv" : "=a"(state), "=d"(d) : "c"(0));
  if ((state & STATE_AVX) != STATE_AVX || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2)) {
    return PYXC_CPU_BASELINE;
  }
  const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
  return (state & STATE_AVX512) == STATE_AVX512 && (b & avx512) == avx512 ? PYXC_CPU_AVX512 : PYXC_CPU_AVX2;
}

static __attribute__((constructor)) void find_level(void) {
  const char* limit = getenv("PYXC_CPU");
  if (limit && strcmp(limit, "baseline") == 0) return;
  pyxc_cpu_level = supported_level();
  if (limit && strcmp(limit, "avx2") == 0) pyxc_cpu_level = Py_MIN(pyxc_cpu_level, PYXC_CPU_AVX2);
}
#endif
