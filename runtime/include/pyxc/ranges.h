// `for` loops over a `range` whose bounds are objects. They count in C if the bounds allow it.
#ifndef PYXC_RANGES_H
#define PYXC_RANGES_H

#include "pyxc/iteration.h"
#include "pyxc/tagged.h"

PYXC_BEGIN_C

// The items of `counters`.
enum { PYXC_RANGE_NEXT, PYXC_RANGE_STEP, PYXC_RANGE_REMAINING, PYXC_RANGE_COUNTERS };

// Gives None if `counters` describe the whole range, and otherwise an iterator. The bounds may be tagged.
PYXC_API PyObject* pyxc_range_count(PyObject* start, PyObject* stop, PyObject* step, long* counters);

// The copy lets the C compiler keep the loop's own counters in registers.
PYXC_INLINE PyObject* pyxc_range_source(PyObject* start, PyObject* stop, PyObject* step, long* counters) {
  long found[PYXC_RANGE_COUNTERS];
  PyObject* source = pyxc_range_count(start, stop, step, found);
  counters[PYXC_RANGE_NEXT] = found[PYXC_RANGE_NEXT];
  counters[PYXC_RANGE_STEP] = found[PYXC_RANGE_STEP];
  counters[PYXC_RANGE_REMAINING] = found[PYXC_RANGE_REMAINING];
  return source;
}

PYXC_INLINE long pyxc_range_advance(long* counters) {
  --counters[PYXC_RANGE_REMAINING];
  return (counters[PYXC_RANGE_NEXT] += counters[PYXC_RANGE_STEP]) - counters[PYXC_RANGE_STEP];
}

PYXC_API PyObject* pyxc_range_rest(PyObject* source);

// The next item; at the end, NULL without an exception.
#define pyxc_range_next(source, counters)                                                             \
  (PYXC_LIKELY((counters)[PYXC_RANGE_REMAINING] > 0) ? pyxc_box_integer(pyxc_range_advance(counters)) \
                                                     : pyxc_range_rest(source))
#define pyxc_tagged_range_next(source, counters)                                                 \
  (PYXC_LIKELY((counters)[PYXC_RANGE_REMAINING] > 0) ? PYXC_TAGGED(pyxc_range_advance(counters)) \
                                                     : pyxc_range_rest(source))

PYXC_END_C

#endif
