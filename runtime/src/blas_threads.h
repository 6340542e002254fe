// BLAS has threads of its own. Both they and OpenMP's spin for some milliseconds after their work, on the cores that
// the others need. So the short loops between large matrix products are quicker without a team.
#ifndef PYXC_BLAS_THREADS_H
#define PYXC_BLAS_THREADS_H

#include "pyxc/base.h"

PYXC_API void pyxc_note_blas_work(double multiplications);

// Whether a loop should stay on one thread. `work` is in the units of a frame's cost. The loops after a product have an
// allowance of about one such spin, which bounds the loss if no other product follows.
PYXC_API int pyxc_gives_way_to_blas(double work);

#endif
