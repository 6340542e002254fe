// Boxes for short ints and floats.
#include "pyxc/number_boxes.h"

#include "box_rings.h"
#include "pyxc/internals.h"

static PyObject* blank_integer(void) { return PyLong_FromLongLong(PYXC_LARGEST_SHORT_INT); }
static PyObject* blank_real(void) { return PyFloat_FromDouble(0); }

// The first use fills the whole ring, so that memory use is level from then on.
PYXC_NOINLINE PyObject* pyxc_replace_box(box_ring* ring, PyObject** place, PyObject* (*make_blank)(void)) {
  if (PYXC_UNLIKELY(!*place)) {
    for (int index = 0; index < RING_SIZE; index++) {
      if (!ring->boxes[index] && !(ring->boxes[index] = make_blank())) return NULL;
    }
    return *place;
  }
  PyObject* blank = make_blank();
  if (blank) Py_SETREF(*place, blank);
  return blank;
}

PyObject* pyxc_box_integer(long long value) {
  static PyObject* shared[PYXC_LARGEST_SHARED_INT - PYXC_SMALLEST_SHARED_INT + 1];
  static box_ring ring;
  if (value >= PYXC_SMALLEST_SHARED_INT && value <= PYXC_LARGEST_SHARED_INT) {
    PyObject** known = &shared[value - PYXC_SMALLEST_SHARED_INT];
    // CPython never frees these, so the table need not own them.
    return PYXC_LIKELY(*known) ? Py_NewRef(*known) : (*known = PyLong_FromLongLong(value));
  }
  if (value > PYXC_LARGEST_SHORT_INT || value < -PYXC_LARGEST_SHORT_INT) return PyLong_FromLongLong(value);
  PyObject* box = free_box(&ring, blank_integer);
  if (box) pyxc_overwrite_short_int(box, value);
  return Py_XNewRef(box);
}

PyObject* pyxc_box_real(double value) {
  static box_ring ring;
  PyObject* box = free_box(&ring, blank_real);
  if (box) ((PyFloatObject*)box)->ob_fval = value;
  return Py_XNewRef(box);
}
