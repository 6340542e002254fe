// Which clone of a vectorised loop this CPU runs.
#ifndef PYXC_CPU_H
#define PYXC_CPU_H

#include "pyxc/base.h"

PYXC_BEGIN_C

enum { PYXC_CPU_BASELINE, PYXC_CPU_AVX2, PYXC_CPU_AVX512 };

// Found when the module is loaded. The environment variable PYXC_CPU ("baseline" or "avx2") can lower it.
extern __attribute__((visibility("hidden"))) int pyxc_cpu_level;

PYXC_END_C

#endif
