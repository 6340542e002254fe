// The start and the end of a loop over a `range` of objects.
#include "pyxc/ranges.h"

#include "tagged_operands.h"

// Within these limits no distance and no step beyond the end overflows, and every item is immediate.
PYXC_INLINE int read_bound(PyObject* bound, long long* value) {
  return read_tagged_int(bound, value) && llabs(*value) <= PYXC_LARGEST_SHORT_INT;
}

static PYXC_COLD PyObject* range_iterator(PyObject* start, PyObject* stop, PyObject* step) {
  PyObject* bounds[] = {start, stop, step};
  int owned = 0;
  int count = 0;
  while (count < 3 && box_operand(&bounds[count], &owned, 1 << count)) ++count;
  PyObject* range = count == 3 ? PyObject_Vectorcall((PyObject*)&PyRange_Type, bounds, 3, NULL) : NULL;
  while (count-- > 0) release_if(owned >> count & 1, bounds[count]);
  if (range) Py_SETREF(range, PyObject_GetIter(range));
  return range;
}

PyObject* pyxc_range_count(PyObject* start, PyObject* stop, PyObject* step, long* counters) {
  long long first, last, stride;
  if (!read_bound(start, &first) || !read_bound(stop, &last) || !read_bound(step, &stride) || stride == 0) {
    counters[PYXC_RANGE_NEXT] = counters[PYXC_RANGE_STEP] = counters[PYXC_RANGE_REMAINING] = 0;
    return range_iterator(start, stop, step);
  }
  const long span = stride > 0 ? last - first : first - last;
  counters[PYXC_RANGE_NEXT] = first;
  counters[PYXC_RANGE_STEP] = stride;
  counters[PYXC_RANGE_REMAINING] = span <= 0 || llabs(stride) == 1 ? span : (span - 1) / llabs(stride) + 1;
  return Py_NewRef(Py_None);
}

PyObject* pyxc_range_rest(PyObject* source) { return source == Py_None ? NULL : pyxc_iterator_next(source); }
