// Objects for C numbers and results. Most die within a few operations, so a ring keeps a reference to the latest,
// and one that nothing else still refers to is given a new value instead of being freed and allocated again.
#ifndef PYXC_NUMBER_BOXES_H
#define PYXC_NUMBER_BOXES_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_box_integer(long long value);
PYXC_API PyObject* pyxc_box_real(double value);

PYXC_END_C

#endif
