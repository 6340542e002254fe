// The exceptions whose classes are NumPy's. Each function takes the GIL, raises and gives -1.
#ifndef PYXC_NUMPY_ERRORS_H
#define PYXC_NUMPY_ERRORS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PYXC_COLD int pyxc_raise_axis_error(int64_t axis, int rank);  // numpy.exceptions.AxisError

enum {
  PYXC_MATRIX_NOT_SQUARE,
  PYXC_MATRIX_INCOMPATIBLE,
  PYXC_MATRIX_EMPTY,
  PYXC_MATRIX_NOT_FINITE,
  PYXC_MATRIX_SINGULAR,
  PYXC_MATRIX_INDEFINITE,
  PYXC_MATRIX_NO_SVD,
  PYXC_MATRIX_NO_EIGENVALUES,
};
PYXC_API PYXC_COLD int pyxc_raise_matrix_fault(int fault);  // numpy.linalg.LinAlgError

PYXC_END_C

#endif
