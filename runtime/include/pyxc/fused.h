// The Python object for a function with fused types. A call picks one instance by the types of its arguments.
#ifndef PYXC_FUSED_H
#define PYXC_FUSED_H

#include "pyxc/view.h"

PYXC_BEGIN_C

// What an argument must be to select a member of a fused type.
enum {
  PYXC_FUSED_BOOL,
  PYXC_FUSED_INT,
  PYXC_FUSED_FLOAT,
  PYXC_FUSED_COMPLEX,
  PYXC_FUSED_CLASS,
  PYXC_FUSED_BUFFER,  // None too.
  PYXC_FUSED_ANY,
};

// The rows of one fused type stand together, the most preferred first.
typedef struct {
  int remaining;  // How many more rows this fused type has; -1 ends the table.
  int parameter;  // The one that decides, by its place among the function's names.
  int test;
  int detail;  // The number of axes of a buffer, or the place of a class in `classes`.
  int weight;  // The weights of the selected rows add up to the place of the instance.
  const pyxc_element* element;
} pyxc_fused_row;

// The other arguments are tuples: the signature of each instance ("int|double"), the instances, and the classes.
PYXC_API PyObject* pyxc_fused_new(const void* rows, PyObject* signatures, PyObject* instances, PyObject* classes);

PYXC_END_C

#endif
