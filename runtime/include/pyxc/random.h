// The generators behind `np.random` and `random` in kernels. Each thread has one of each, shared by every module of
// the process and seeded by the operating system until `pyxc_random_seed` is called. Nothing here needs the GIL.
#ifndef PYXC_RANDOM_H
#define PYXC_RANDOM_H

#include "pyxc/base.h"

PYXC_BEGIN_C

enum { PYXC_RANDOM_NUMPY, PYXC_RANDOM_PYTHON, PYXC_RANDOM_STREAMS };

PYXC_API void pyxc_random_seed(int stream, uint32_t seed);
PYXC_API double pyxc_random_uniform(int stream);  // in [0, 1)
PYXC_API double pyxc_random_normal(int stream);
PYXC_API uint64_t pyxc_random_bits(int stream, int count);        // 1 to 64 of them
PYXC_API uint64_t pyxc_random_below(int stream, uint64_t limit);  // which is not 0

// As many calls of one of those on NumPy's stream, with less to do for each.
PYXC_API void pyxc_random_fill_uniform(double* out, int64_t count);
PYXC_API void pyxc_random_fill_below(uint64_t* out, int64_t count, uint64_t limit);

PYXC_END_C

#endif
